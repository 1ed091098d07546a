#include "time_parts.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

using Kind = ColumnSpec::Kind;

/// A numeric part that the file may lack.
class Part {
 public:
  Part(const Table& table, std::string_view name) : cells_(table.has(name) ? &table.numbers(name) : nullptr) {}
  [[nodiscard]] double operator[](std::size_t row) const { return cells_ == nullptr ? missing : (*cells_)[row]; }
  [[nodiscard]] bool is_given() const { return cells_ != nullptr; }
  /// -1 unless the cell is a small whole number.
  [[nodiscard]] int whole(std::size_t row) const {
    const double value = (*this)[row];
    return value == std::trunc(value) && std::abs(value) < 1e4 ? static_cast<int>(value) : -1;
  }
  [[nodiscard]] double or_zero(std::size_t row) const { return std::isnan((*this)[row]) ? 0 : (*this)[row]; }

 private:
  const Numbers* cells_;
};

struct Parts {
  Part year, month, day, doy, hour, minute, second;
  bool takes_periods = false;

  /// `no_time` if the row names no day, nothing if it names one that does not exist.
  [[nodiscard]] std::optional<Time> date(std::size_t row) const {
    if (std::isnan(year[row])) return no_time;
    if (!std::isnan(day[row]) && !std::isnan(month[row])) {
      return from_date(year.whole(row), month.whole(row), day.whole(row));
    }
    if (takes_periods && !day.is_given() && !doy.is_given()) {
      return from_date(year.whole(row), month.is_given() ? month.whole(row) : 1, 1);
    }
    if (std::isnan(doy[row])) return no_time;
    const double whole_days = std::floor(std::clamp(doy[row], 0.0, 367.0));
    return from_day_of_year(year.whole(row), static_cast<int>(whole_days)).transform([&](Time midnight) {
      return midnight + Duration{std::llround((doy[row] - whole_days) * 86400)};
    });
  }

  [[nodiscard]] double seconds_of_day(std::size_t row) const {
    return hour.or_zero(row) * 3600 + minute.or_zero(row) * 60 + second.or_zero(row);
  }
};

void add_calendar_parts(const Table& table, bool takes_periods, Times& times) {
  const Parts parts{{table, "year"}, {table, "month"},  {table, "day"},    {table, "doy"},
                    {table, "hour"}, {table, "minute"}, {table, "second"}, takes_periods && !table.has("mjd")};
  // A time column that already tells the time of day needs no help from an hour column.
  const bool dates_only = std::ranges::all_of(times, [](Time time) { return time == no_time || is_midnight(time); });
  if (!dates_only) return;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const auto date = times[row] == no_time ? parts.date(row) : times[row];
    const double seconds = parts.seconds_of_day(row);
    if (!date || std::isnan(seconds) || seconds < 0 || seconds > 86400) {
      throw InputError("{}: there is no such date or time", table.where(row));
    }
    if (*date != no_time) times[row] = *date + Duration{std::llround(seconds)};
  }
}

void add_mjd(const Table& table, Times& times) {
  const Numbers& mjd = table.numbers("mjd");
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (std::isnan(mjd[row])) continue;
    const auto time = from_mjd(mjd[row]);
    if (!time) throw InputError("{}: {} is not a Modified Julian Date", table.where(row), mjd[row]);
    const bool date_alone = times[row] == std::chrono::floor<std::chrono::days>(*time);
    if (times[row] == no_time || date_alone) times[row] = *time;
    if (std::chrono::abs(times[row] - *time) > std::chrono::minutes{15}) {  // Allows for an MJD with two decimals.
      throw InputError("{}: the time is {}, but MJD {} is {}", table.where(row), format_time(times[row]), mjd[row],
                       format_time(*time));
    }
  }
}

}  // namespace

bool is_composite_time(const ColumnSpec& spec) { return spec.kind == Kind::time && spec.name == "time"; }

Schema time_parts(const ColumnSpec& time) {
  Schema parts{{"time",
                Kind::time,
                false,
                {"datetime", "date/time", "timestamp", "epoch", "utc", "time_utc", "utc_time", "datetime_utc", "ds",
                 "时间", "日期时间"}},
               {"date", Kind::time, false, {"date_utc", "utc_date", "lst_date", "日期"}},
               {"mjd", Kind::number, false, {"modified julian date"}},
               {"year", Kind::number, false, {"yr", "yyyy", "年", "年份"}},
               {"month", Kind::number, false, {"mon", "月", "月份"}},
               {"day", Kind::number, false, {"日"}},
               {"doy", Kind::number, false, {"day of year"}},
               {"hour", Kind::number, false, {"hr", "时", "小时"}},
               {"minute", Kind::number, false},
               {"second", Kind::number, false}};
  for (ColumnSpec& part : parts) part.takes_periods = time.takes_periods;
  return parts;
}

bool parts_make_a_time(std::span<const std::string> names, const ColumnSpec& time) {
  const auto has = [names](std::string_view name) { return std::ranges::contains(names, name); };
  const bool has_day = has("doy") || (has("month") && has("day"));
  return has("time") || has("date") || has("mjd") || (has("year") && (has_day || (time.takes_periods && !has("day"))));
}

void combine_time_parts(Table& table, const ColumnSpec& time) {
  const Schema parts = time_parts(time);
  if (std::ranges::none_of(parts, [&](const ColumnSpec& part) { return table.has(part.name); })) return;
  const bool is_spelled = table.has("time") || table.has("date");
  Times times = is_spelled ? std::move(std::get<Times>(table.column(table.has("time") ? "time" : "date").cells))
                           : Times(table.rows(), no_time);
  if (table.has("year") || table.has("hour")) add_calendar_parts(table, time.takes_periods && !is_spelled, times);
  if (table.has("mjd")) add_mjd(table, times);
  if (const auto empty = std::ranges::find(times, no_time); time.required && empty != times.end()) {
    throw InputError("{}: the row has no time", table.where(static_cast<std::size_t>(empty - times.begin())));
  }
  for (const ColumnSpec& part : parts) table.remove(part.name);
  table.columns.insert(table.columns.begin(), {"time", std::move(times)});
}

}  // namespace terracast
