#include "terracast/core/time.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

namespace chrono = std::chrono;

constexpr Time mjd_zero = chrono::sys_days{chrono::year{1858} / 11 / 17};

struct Unit {
  std::string_view name;
  Duration length;
};
constexpr std::array<Unit, 6> units{{{"y", 365 * one_day},
                                     {"w", 7 * one_day},
                                     {"d", one_day},
                                     {"h", chrono::hours{1}},
                                     {"min", chrono::minutes{1}},
                                     {"s", Duration{1}}}};

}  // namespace

std::optional<Time> from_date(int year, int month, int day) {
  if (year < first_year || year > last_year || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  return chrono::sys_days{date};
}

std::optional<Time> from_day_of_year(int year, int day) {
  if (day < 1 || day > (chrono::year{year}.is_leap() ? 366 : 365)) return std::nullopt;
  return from_date(year, 1, 1).transform([day](Time start) { return start + (day - 1) * one_day; });
}

std::optional<Time> from_mjd(double mjd) {
  constexpr Time earliest = chrono::sys_days{chrono::year{first_year} / 1 / 1};
  constexpr Time latest = chrono::sys_days{chrono::year{last_year} / 12 / 31};
  if (std::isnan(mjd) || mjd < to_mjd(earliest) || mjd > to_mjd(latest)) return std::nullopt;
  return mjd_zero + Duration{std::llround(mjd * 86400)};
}

double to_mjd(Time time) { return static_cast<double>((time - mjd_zero).count()) / 86400; }

bool is_midnight(Time time) { return time.time_since_epoch() % one_day == Duration::zero(); }

std::string format_date(Time time) {
  const chrono::year_month_day date{chrono::floor<chrono::days>(time)};
  return fmt::format(FMT_COMPILE("{}-{:02}-{:02}"), static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string format_timestamp(Time time) {
  const chrono::hh_mm_ss clock{time - chrono::floor<chrono::days>(time)};
  return fmt::format(FMT_COMPILE("{}T{:02}:{:02}:{:02}Z"), format_date(time), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

std::string format_time(Time time) { return is_midnight(time) ? format_date(time) : format_timestamp(time); }

std::optional<Duration> parse_duration(std::string_view text) {
  const std::string spelled = lower(trim(text));
  const auto* unit = std::ranges::find_if(units, [&](const Unit& u) { return spelled.ends_with(u.name); });
  if (unit == units.end()) return std::nullopt;
  const auto count = parse_number(trim(std::string_view(spelled).substr(0, spelled.size() - unit->name.size())));
  const double seconds = count.value_or(0) * static_cast<double>(unit->length.count());
  if (seconds < 1 || seconds > (last_year - first_year) * 366.0 * 86400) return std::nullopt;
  return Duration{std::llround(seconds)};
}

std::string format_duration(Duration duration) {
  const auto* unit = std::ranges::find_if(
      units, [&](const Unit& u) { return u.length <= one_day && duration % u.length == Duration::zero(); });
  return fmt::format("{}{}", duration / unit->length, unit->name);
}

}  // namespace terracast
