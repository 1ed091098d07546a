#include "terracast/workflows/eop/orientation.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

/// Judges each day by earlier days alone. Since 1962 the day has stayed within 0.005 s of 86,400 s.
std::vector<std::size_t> plausible_ut1(const Table& table, const LeapSeconds& leap_seconds, const Context& context) {
  constexpr double fastest_per_day = 0.005;
  constexpr double noise_allowance = 0.005;
  const Times& time = table.times("time");
  const Numbers ut1_utc = table.numbers_or_missing("ut1_utc");
  const auto ut1_tai = [&](std::size_t row) { return ut1_utc[row] - leap_seconds.tai_utc(time[row]); };
  std::vector<std::size_t> kept;
  std::vector<std::size_t> dropped;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::isnan(ut1_utc[row])) continue;
    const std::size_t last = kept.empty() ? row : kept.back();
    const double jump = std::abs(ut1_tai(row) - ut1_tai(last));
    const double reach = noise_allowance + fastest_per_day * (to_mjd(time[row]) - to_mjd(time[last]));
    if (jump > reach && std::abs(jump - 1) < reach && std::abs(ut1_utc[row]) < 1 &&
        (dropped.empty() || dropped.back() < last)) {
      throw InputError(
          "{}: UT1-UTC and the leap-second table disagree by 1 s on {}; check the input, refresh the table with "
          "'terracast data fetch leap_seconds', or use --parameters pole",
          table.where(row), format_time(time[row]));
    }
    (jump > reach || std::abs(ut1_utc[row]) > 1 ? dropped : kept).push_back(row);
  }
  if (!dropped.empty()) {
    context.notice(
        "{}: UT1-UTC is over 1 s, or jumps further than it can; dropped it from {}. If the unit is ms, name the column "
        "'ut1_utc (ms)'",
        table.where(dropped.front()), count_of(dropped.size(), "row"));
  }
  return dropped.size() > kept.size() ? std::vector<std::size_t>{} : kept;
}

/// Formats without blanks write 0 for offsets that are not known.
std::vector<std::size_t> plausible_nutation(const Table& table, const Context& context) {
  constexpr double largest = 0.02;  // Arcsec. The offsets stay near 0.001.
  const Numbers dx = table.numbers_or_missing("dx");
  const Numbers dy = table.numbers_or_missing("dy");
  std::vector<std::size_t> kept;
  std::vector<std::size_t> dropped;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double size = std::hypot(dx[row], dy[row]);
    if (size > 0) (size > largest ? dropped : kept).push_back(row);
  }
  if (!dropped.empty()) {
    context.notice(
        "{}: dx and dy are too large for arcsec; dropped them from {}. If the unit is mas, name the columns 'dx (mas)' "
        "and 'dy (mas)'",
        table.where(dropped.front()), count_of(dropped.size(), "row"));
  }
  return dropped.size() > kept.size() ? std::vector<std::size_t>{} : kept;
}

Series series_of(Group group, const Table& table, std::span<const std::size_t> rows, const Series& pole,
                 const Context& context) {
  const Table chosen = table.select(rows);
  Series series = to_series(chosen, columns_of(group), one_day);
  if (rows.empty()) return series;
  if ((series.start - pole.start) % one_day != Duration::zero()) {
    throw InputError("{}: {} is given at another time of day than the pole", chosen.where(0), series.names.front());
  }
  // Gaps that the pole shares have been reported with it.
  std::size_t own_gaps = 0;
  for (std::size_t row = 0; row < series.values.rows(); ++row) {
    if (std::isnan(series.values(row, 0)) && !std::isnan(pole.view().at(series.view().time(row), 0))) ++own_gaps;
  }
  if (own_gaps > 0) {
    context.notice("{}: {} lacks {}; gaps of up to {} days are interpolated", table.source(), series.names.front(),
                   count_of(own_gaps, "day"), longest_gap);
  }
  return series;
}

}  // namespace

std::string_view name_of(Group group) {
  constexpr std::array names{"pole", "ut1", "nutation"};
  return names[static_cast<std::size_t>(group)];
}

std::vector<std::string> columns_of(Group group) {
  if (group == Group::pole) return {"x", "y", "x_err", "y_err"};
  if (group == Group::ut1) return {"ut1_utc", "lod", "ut1_err", "lod_err"};
  return {"dx", "dy", "dx_err", "dy_err"};
}

Orientation observed_orientation(const Table& table, const LeapSeconds& leap_seconds, std::optional<Time> until,
                                 const Context& context) {
  const Table rows = checked_rows(table, until, context);
  const Series pole = pole_series(rows, {}, context);
  return {{pole, series_of(Group::ut1, rows, plausible_ut1(rows, leap_seconds, context), pole, context),
           series_of(Group::nutation, rows, plausible_nutation(rows, context), pole, context)}};
}

Orientation predictions_after(const Orientation& observed, const Table& predicted) {
  Orientation result;
  if (predicted.rows() == 0) return result;
  const Table table = in_time_order(predicted, {});
  const Times& time = table.times("time");
  for (const Group group : groups) {
    if (!observed.has(group)) continue;
    const Numbers values = table.numbers_or_missing(columns_of(group).front());
    const Time last = observed[group].view().end();
    std::vector<std::size_t> rows;
    // Predictions that reach back into the observations are from an older file.
    const auto on_last = std::ranges::lower_bound(time, last);
    if (on_last != time.end() && *on_last == last &&
        !std::isnan(values[static_cast<std::size_t>(on_last - time.begin())]))
      continue;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (time[row] == last + std::ssize(rows) * one_day + one_day && !std::isnan(values[row])) rows.push_back(row);
    }
    result[group] = to_series(table.select(rows), columns_of(group), one_day);
  }
  return result;
}

}  // namespace terracast::eop
