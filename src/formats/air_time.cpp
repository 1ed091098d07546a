// From the stamps of air-quality files to local standard time.

#include <array>
#include <set>

#include "air_layouts.hpp"

namespace terracast {
namespace {

using std::chrono::hours;

std::string show_offset(Duration offset) {
  const auto minutes = std::abs(offset.count()) / 60;
  return fmt::format("UTC{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

/// `+8`, `UTC-5`, `+05:30`, `5.5`.
std::optional<Duration> fixed_offset(std::string_view spelling) {
  std::string text = lower(spelling);
  if (text.starts_with("utc") || text.starts_with("gmt")) text.erase(0, 3);
  if (text.empty()) return Duration::zero();
  if (text.contains(':')) return air::offset_of("2000-01-01T00:00" + text);
  const auto number = parse_number(text);
  return number && std::abs(*number) <= 14 ? std::optional(Duration{std::llround(*number * 3600)}) : std::nullopt;
}

const std::chrono::time_zone& zone_named(const std::string& name) {
  try {
    return *std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw InputError("--time-zone: {} is neither an offset such as +8 nor a zone such as Europe/Paris", quote(name));
  }
}

Duration standard_offset(const std::string& zone, Time when) {
  if (const auto offset = fixed_offset(zone)) return *offset;
  const std::chrono::time_zone& rules = zone_named(zone);
  return std::min(rules.get_info(when).offset, rules.get_info(when + 182 * one_day).offset);
}

/// Wall-clock stamps become UTC. The hour that comes twice in autumn cannot be placed, and is left out.
void civil_to_utc(AirFile& file, const AirOptions& options, const Context& context) {
  if (!options.time_zone || fixed_offset(*options.time_zone)) {
    throw InputError("--clock civil needs a --time-zone with a name, such as Europe/Paris");
  }
  const std::chrono::time_zone& rules = zone_named(*options.time_zone);
  auto& times = std::get<Times>(file.table.column("time").cells);
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const auto info = rules.get_info(std::chrono::local_seconds{times[row].time_since_epoch()});
    times[row] -= info.first.offset;
    if (info.result == std::chrono::local_info::unique) kept.push_back(row);
  }
  if (kept.size() < times.size()) {
    context.notice("{}: left out {} at changes of the clock", file.table.source(),
                   count_of(times.size() - kept.size(), "row"));
  }
  if (kept.empty()) throw InputError("{}: no row has a time that can be placed", file.table.source());
  file.table = file.table.select(kept);
  file.clock = Duration::zero();
}

/// With no zone named, a file's own clock has to serve as local time. The sun, or ozone itself, can refute that.
void check_is_local(const AirFile& file, Duration clock) {
  const std::string advice = fmt::format("{}: its hours are in {}", file.table.source(), show_offset(clock));
  if (file.lon) {
    if (std::abs(std::remainder(*file.lon / 15 - static_cast<double>(clock.count()) / 3600, 24)) < 3) return;
    throw InputError("{}, far from local time at longitude {}; give --time-zone", advice, *file.lon);
  }
  if (!file.table.has("o3")) return;
  std::array<double, 24> sums{};
  std::array<double, 24> counts{};
  const Numbers& ozone = file.table.numbers("o3");
  const Times& times = file.table.times("time");
  for (std::size_t row = 0; row < ozone.size(); ++row) {
    if (std::isnan(ozone[row])) continue;
    const auto hour =
        static_cast<std::size_t>((times[row] - std::chrono::floor<std::chrono::days>(times[row])) / hours{1});
    sums[hour] += ozone[row];
    ++counts[hour];
  }
  if (std::ranges::min(counts) < 14) return;
  for (std::size_t hour = 0; hour < 24; ++hour) sums[hour] /= counts[hour];
  const auto peak = std::ranges::max_element(sums) - sums.begin();
  if ((peak < 11 || peak > 18) && std::ranges::max(sums) > 1.2 * std::ranges::min(sums)) {
    throw InputError("{} and ozone peaks at {:02}:00, so that is not local time; give --time-zone", advice, peak);
  }
}

void shift(Table& table, std::string_view name, Duration by) {
  for (Time& time : std::get<Times>(table.column(name).cells)) time += by;
}

void check_whole_hours(const Table& table) {
  const Times& times = table.times("time");
  const auto odd = std::ranges::find_if(times, [](Time time) { return time != std::chrono::floor<hours>(time); });
  if (odd != times.end()) {
    throw InputError("{}: the local time is not on the hour; the rules need hourly means",
                     table.where(static_cast<std::size_t>(odd - times.begin())));
  }
}

/// Returns what was assumed.
std::string localise(AirFile& file, std::optional<Duration> zone, const AirOptions& options, const Context& context) {
  if (file.issued_in_utc && zone) shift(file.table, "issued", *zone);
  if (file.daily) return "local days";
  if (!file.clock && options.clock == "civil") civil_to_utc(file, options, context);
  if (!file.clock && options.clock == "utc") {
    if (!zone) throw InputError("--clock utc needs --time-zone");
    file.clock = Duration::zero();
  }
  if (file.clock && !zone) check_is_local(file, *file.clock);
  // An agency's file is in each of its stations' own standard time already.
  if (file.rule && !options.time_zone) zone = file.zone;
  if (file.clock && zone) shift(file.table, "time", *zone - *file.clock);
  // In a zone such as India's, hours of UTC start part-way through a local hour.
  const Duration late = file.table.times("time").front().time_since_epoch() % hours{1};
  if (file.clock && zone && late != Duration::zero() && late == (*zone + one_day) % hours{1}) {
    shift(file.table, "time", -late);
    context.notice("{}: moved its hours back {}, to start on the local hour", file.table.source(),
                   format_duration(late));
  }
  check_whole_hours(file.table);
  if (!zone && !file.clock) return "local standard time";
  return "days counted in " + show_offset(zone.value_or(file.clock.value_or(Duration{})));
}

}  // namespace

std::optional<Duration> air::offset_of(std::string_view stamp) {
  const std::size_t colon = stamp.find(':');
  const std::size_t mark = stamp.find_first_of("+-ZzUG", colon);
  if (colon == std::string_view::npos || mark == std::string_view::npos) return std::nullopt;
  const auto wall = parse_time(stamp.substr(0, mark), DateOrder::day_first);
  const auto utc = parse_time(stamp, DateOrder::day_first);
  return wall && utc ? std::optional(*wall - *utc) : std::nullopt;
}

Duration air::stamps_to_utc(Table& table, std::string_view name) {
  Duration least = one_day;
  parse_column<Times>(table, name, "an ISO 8601 time with its offset from UTC", [&](std::string_view stamp) {
    return offset_of(stamp).and_then([&](Duration offset) {
      least = std::min(least, offset);
      return parse_time(stamp);
    });
  });
  return least;
}

void to_local_time(std::span<AirFile> files, const AirOptions& options, const Context& context) {
  // Files of one summer each show daylight-saving time, so the least offset is the best guess.
  std::optional<Duration> zone;
  for (const AirFile& file : files) {
    if (file.zone) zone = std::min(*file.zone, zone.value_or(one_day));
  }
  if (options.time_zone) zone = standard_offset(*options.time_zone, files.front().table.times("time").front());
  std::set<std::string> told;
  for (AirFile& file : files) {
    const std::string text = fmt::format("{}; {}{}", file.layout, file.assumed, localise(file, zone, options, context));
    if (told.insert(text).second) context.notice("{}: {}", file.table.source(), text);
  }
}

void spell_as_local(Table& table) {
  for (Column& column : table.columns) {
    const auto* times = std::get_if<Times>(&column.cells);
    if (times == nullptr || std::ranges::all_of(*times, is_midnight)) continue;
    Texts stamps;
    for (const Time time : *times) stamps.push_back(format_timestamp(time).substr(0, 16));
    column.cells = std::move(stamps);
  }
}

}  // namespace terracast
