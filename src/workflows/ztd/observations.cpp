#include "terracast/workflows/ztd/observations.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/geo/sphere.hpp"

namespace terracast::ztd {
namespace {

constexpr double largest_sigma = 50;  // mm
// Daily solutions repeat their midnight epoch with a slightly different value. A larger difference is no such overlap.
constexpr double largest_overlap = 50;
// Nearly the whole wet delay of the tropics, which no weather brings or takes within a day.
constexpr double largest_jump = 400;

/// The offset from whole steps at which most of the readings fall; of nearly equal ones, the earliest.
Duration usual_phase(std::span<const Record> records, Duration step) {
  std::map<Duration, std::size_t> counts;
  std::size_t most = 0;
  for (const Record& record : records) {
    for (const Time time : record.times) most = std::max(most, ++counts[phase_of(time, step)]);
  }
  return std::ranges::find_if(counts, [most](const auto& entry) { return 2 * entry.second >= most; })->first;
}

bool same_place(const Location& a, const Location& b) {
  if (std::abs(a.height - b.height) > 20) return false;
  return (a.lon == b.lon && a.lat == b.lat) || chord(frame_at(a.lon, a.lat).up, frame_at(b.lon, b.lat).up) < 1;
}

/// A column that the table may lack, without a copy of it.
class Optional {
 public:
  Optional(const Table& table, std::string_view name) : values_(table.has(name) ? &table.numbers(name) : nullptr) {}
  double operator[](std::size_t row) const { return values_ == nullptr ? missing : (*values_)[row]; }

 private:
  const Numbers* values_;
};

/// Gives each row's location.
struct Locations {
  const Table* table;
  bool orthometric;
  Optional lon{*table, "lon"};
  Optional lat{*table, "lat"};
  Optional height{*table, "height"};
  Optional undulation{*table, "undulation"};

  Location operator()(std::size_t row) const {
    if (std::isnan(lon[row] + lat[row] + height[row])) {
      throw InputError("{}: lat, lon or height is missing{}", table->where(row),
                       table->has("ztd") ? "; give the stations' positions with --stations FILE" : "");
    }
    return {lon[row], lat[row], height[row], undulation[row], orthometric};
  }
};

/// Drops the delays that are far from each of the three before them, and counts them. Only earlier readings judge, so
/// a dropped one reveals nothing of the future; a lasting change loses only its first reading.
std::size_t drop_jumps(Record& record) {
  constexpr std::size_t judges = 3;
  const Record all = record;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < all.times.size(); ++i) {
    const auto is_far = [&](double earlier) { return std::abs(all.ztd[i] - earlier) > largest_jump; };
    if (i >= judges && all.times[i] - all.times[i - 1] <= one_day &&
        std::ranges::all_of(std::span(all.ztd).subspan(i - judges, judges), is_far)) {
      continue;
    }
    record.times[kept] = all.times[i];
    record.ztd[kept++] = all.ztd[i];
  }
  record.times.resize(kept);
  record.ztd.resize(kept);
  return all.times.size() - kept;
}

}  // namespace

void Record::store(Archive& archive) {
  archive("station", name)("lon", location.lon)("lat", location.lat)("height", location.height);
  archive("undulation", location.undulation)("orthometric", location.orthometric)("times", times)("ztd", ztd);
  archive.require(!times.empty() && times.size() == ztd.size() &&
                  std::ranges::adjacent_find(times, std::greater_equal{}) == times.end() &&
                  std::abs(location.lat) <= 90 && std::abs(location.lon) <= 360 && std::abs(location.height) < 1e4 &&
                  !has_missing(ztd));
}

std::vector<Location> locations_of(const Table& table, bool orthometric) {
  return {std::from_range, std::views::iota(0UZ, table.rows()) | std::views::transform(Locations{&table, orthometric})};
}

void RecordBuilder::add(const Table& table) {
  const Texts& names = table.texts("station");
  const Times& times = table.times("time");
  const Numbers& ztd = table.numbers("ztd");
  const Optional sigma(table, "sigma");
  const Locations location_of{&table, orthometric_};
  std::vector<Growing*> station_of;
  for (const std::string& name : names.levels()) station_of.push_back(&stations_[lower(name)]);
  const auto first_file = static_cast<std::uint32_t>(files_.size());
  files_.append_range(table.lines.empty() ? std::vector{table.source()} : table.files.levels());

  for (std::size_t row = 0; row < table.rows(); ++row, ++rows_) {
    const Location location = location_of(row);
    const bool usable = !std::isnan(ztd[row]) && (std::isnan(sigma[row]) || sigma[row] <= largest_sigma);
    if (usable) last_time_ = std::max(last_time_, times[row]);
    if (until_ && times[row] > *until_) continue;
    if (!usable) {
      ++unusable_;
      continue;
    }
    Growing& station = *station_of[names.code(row)];
    Record& record = station.record;
    if (record.times.empty()) {
      record.name = names[row];
      record.first_row = rows_;
    } else if (!same_place(record.location, location)) {
      throw InputError("{}: station {} is somewhere else than in earlier rows; give each place its own name",
                       table.where(row), quote(names[row]));
    }
    if (times[row] < station.located_at) {
      station.located_at = times[row];
      record.location = location;
    }
    record.times.push_back(times[row]);
    record.ztd.push_back(ztd[row]);
    station.origins.push_back(table.lines.empty() ? Origin{first_file, static_cast<std::uint32_t>(row + 1)}
                                                  : Origin{first_file + table.files.code(row), table.lines[row]});
  }
}

std::size_t RecordBuilder::sort_and_merge(Growing& station) const {
  Record& record = station.record;
  if (std::ranges::adjacent_find(record.times, std::greater_equal{}) == record.times.end()) return 0;
  std::vector<std::size_t> order = first_indices(record.times.size());
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(record.times[i], record.ztd[i]); });
  const auto where = [&](std::size_t i) {
    return fmt::format("{}:{}", files_[station.origins[i].file], station.origins[i].line);
  };
  std::vector<Time> times;
  std::vector<double> ztd;
  for (std::size_t first = 0, last = 0; first < order.size(); first = ++last) {
    while (last + 1 < order.size() && record.times[order[last + 1]] == record.times[order[first]]) ++last;
    const std::size_t low = order[first];
    const std::size_t high = order[last];
    if (record.ztd[high] - record.ztd[low] > largest_overlap) {
      throw InputError("{}: the delay of {} at {} is {}, but {} gives {}; remove one of the rows", where(high),
                       quote(record.name), format_timestamp(record.times[low]), record.ztd[high], where(low),
                       record.ztd[low]);
    }
    times.push_back(record.times[low]);
    ztd.push_back(std::midpoint(record.ztd[low], record.ztd[high]));
  }
  record.times = std::move(times);
  record.ztd = std::move(ztd);
  return order.size() - record.times.size();
}

std::vector<Record> RecordBuilder::finish(const Context& context) && {
  std::vector<Record> records;
  std::size_t merged = 0;
  std::size_t jumps = 0;
  for (auto& [name, station] : stations_) {
    merged += sort_and_merge(station);
    jumps += drop_jumps(station.record);
    station.origins = std::vector<Origin>();
    if (!station.record.times.empty()) records.push_back(std::move(station.record));
  }
  if (unusable_ > 0) {
    context.notice("left out {} with no delay, or a sigma over {} mm", count_of(unusable_, "row"), largest_sigma);
  }
  if (merged > 0) {
    context.notice("merged {} of the same station and time, at the middle value", count_of(merged, "repeated row"));
  }
  if (jumps > 0) {
    context.notice("left out {} more than {} mm from the station's last readings", count_of(jumps, "delay"),
                   largest_jump);
  }
  if (records.empty()) {
    throw InputError("no row has a usable delay{}",
                     unusable_ > 0 ? fmt::format(" with a sigma of at most {} mm", largest_sigma) : " by --until");
  }
  return records;
}

void keep_step(std::vector<Record>& records, Duration step, const Context& context) {
  const Duration phase = usual_phase(records, step);
  std::size_t dropped = 0;
  for (Record& record : records) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < record.times.size(); ++i) {
      if (phase_of(record.times[i], step) != phase) continue;
      record.times[kept] = record.times[i];
      record.ztd[kept++] = record.ztd[i];
    }
    dropped += record.times.size() - kept;
    record.times.resize(kept);
    record.ztd.resize(kept);
    record.times.shrink_to_fit();
    record.ztd.shrink_to_fit();
  }
  std::erase_if(records, [](const Record& record) { return record.times.empty(); });
  if (dropped > 0) {
    context.notice("left out {} between the steps of {}", count_of(dropped, "reading"), format_duration(step));
  }
}

std::pair<Time, Time> time_span(std::span<const Record> records) {
  std::pair span{Time::max(), Time::min()};
  for (const Record& record : records) {
    span = {std::min(span.first, record.times.front()), std::max(span.second, record.times.back())};
  }
  return span;
}

}  // namespace terracast::ztd
