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

/// A mark and two digits.
void append_part(std::string& text, char mark, unsigned value) {
  text += mark;
  text += static_cast<char>('0' + value / 10);
  text += static_cast<char>('0' + value % 10);
}

}  // namespace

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

void append_date(std::string& text, Time time) {
  const chrono::year_month_day date{chrono::floor<chrono::days>(time)};
  std::array<char, 16> digits{};
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), static_cast<int>(date.year())));
  append_part(text, '-', static_cast<unsigned>(date.month()));
  append_part(text, '-', static_cast<unsigned>(date.day()));
}

void append_timestamp(std::string& text, Time time) {
  const auto seconds = static_cast<unsigned>(phase_of(time, one_day).count());
  append_date(text, time);
  append_part(text, 'T', seconds / 3600);
  append_part(text, ':', seconds / 60 % 60);
  append_part(text, ':', seconds % 60);
  text += 'Z';
}

std::string format_date(Time time) {
  std::string text;
  append_date(text, time);
  return text;
}

std::string format_timestamp(Time time) {
  std::string text;
  append_timestamp(text, time);
  return text;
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
