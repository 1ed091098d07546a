#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace terracast {

/// UTC to the second, with days of 86,400 s.
using Time = std::chrono::sys_seconds;
using Duration = std::chrono::seconds;

inline constexpr Duration one_day = std::chrono::days{1};
inline constexpr Time no_time = Time::min();  ///< Marks an empty cell.
inline constexpr int first_year = 1800;       ///< Dates outside these years are refused as mistyped.
inline constexpr int last_year = 2200;

/// 0h UTC of a calendar date, or nothing if there is no such date.
[[nodiscard]] constexpr std::optional<Time> from_date(int year, int month, int day) {
  if (year < first_year || year > last_year || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date};
}
[[nodiscard]] std::optional<Time> from_day_of_year(int year, int day);
/// A Modified Julian Date, rounded to the second.
[[nodiscard]] std::optional<Time> from_mjd(double mjd);
[[nodiscard]] double to_mjd(Time time);
[[nodiscard]] bool is_midnight(Time time);
/// How far a time lies past the last whole step since 1970.
[[nodiscard]] constexpr Duration phase_of(Time time, Duration step) {
  return (time.time_since_epoch() % step + step) % step;
}

/// How to read 01/02/2024.
enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// Reads ISO 8601 (extended, basic or ordinal, with or without an offset) and the usual hand-typed spellings:
/// `2024/1/2`, `2.1.2024`, `2 Jan 2024`, `Jan 2, 2024 3:04 PM`. A time without an offset is UTC.
/// Dates such as `01/02/2024` are read only when `order` is known.
[[nodiscard]] std::optional<Time> parse_time(std::string_view text, DateOrder order = DateOrder::unknown);

[[nodiscard]] std::string format_date(Time time);       ///< `2024-01-02`
[[nodiscard]] std::string format_timestamp(Time time);  ///< `2024-01-02T03:04:05Z`
[[nodiscard]] std::string format_time(Time time);       ///< The date alone at midnight, otherwise the timestamp.

/// As format_date() and format_timestamp(), for many times.
void append_date(std::string& text, Time time);
void append_timestamp(std::string& text, Time time);

/// Reads a positive number and a unit: `s`, `min`, `h`, `d`, `w` or `y` (365 days).
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text);
/// In the largest unit up to days that gives a whole number: `7300d`, `6h`.
[[nodiscard]] std::string format_duration(Duration duration);

}  // namespace terracast
