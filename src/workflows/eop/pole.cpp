#include "terracast/workflows/eop/pole.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast::eop {
namespace {

// In arcsec. Since 1962 the pole has stayed within 0.7 of the origin, and has moved under 0.01 in a day.
constexpr double farthest_pole = 2;
constexpr double fastest_per_day = 0.01;
constexpr double noise_allowance = 0.02;

void check_units(const Table& table) {
  const Numbers& x = table.numbers("x");
  const Numbers& y = table.numbers("y");
  double largest = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double size = std::fmax(std::abs(x[row]), std::abs(y[row]));
    if (size > farthest_pole) {
      throw InputError(
          "{}: the pole ({}, {}) cannot be in arcsec, where it stays below 1; if the unit is mas, name the columns "
          "'x (mas)' and 'y (mas)'",
          table.where(row), x[row], y[row]);
    }
    largest = std::fmax(largest, size);
  }
  if (largest > 0 && largest < 0.001) {
    throw InputError(
        "{}: the pole never exceeds {}, which cannot be arcsec; state the unit in the header, as 'x (rad)' or 'x "
        "(deg)'",
        table.where(0), largest);
  }
}

/// Judges each day by earlier days alone, so that dropping it reveals nothing of the future.
std::vector<std::size_t> plausible_rows(const Table& table, const Context& context) {
  const Times& time = table.times("time");
  const Numbers& x = table.numbers("x");
  const Numbers& y = table.numbers("y");
  std::vector<std::size_t> kept;
  std::vector<std::size_t> jumps;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::isnan(x[row] + y[row])) continue;
    const std::size_t last = kept.empty() ? row : kept.back();
    const double reach = noise_allowance + fastest_per_day * (to_mjd(time[row]) - to_mjd(time[last]));
    (std::hypot(x[row] - x[last], y[row] - y[last]) > reach ? jumps : kept).push_back(row);
  }
  if (!jumps.empty()) {
    context.notice("{}: the pole jumps further than it can move; dropped {} of this kind", table.where(jumps.front()),
                   count_of(jumps.size(), "row"));
  }
  return kept;
}

void report_gaps(const Table& table, const Context& context) {
  const Times& time = table.times("time");
  std::size_t filled = 0;
  std::size_t first_gap = 0;
  for (std::size_t row = 1; row < table.rows(); ++row) {
    const auto days = static_cast<std::size_t>((time[row] - time[row - 1]) / one_day) - 1;
    if (days > longest_gap) {
      context.notice("{}: {} days are missing before {}; later forecasts use only what follows this gap",
                     table.where(row), days, format_time(time[row]));
    } else {
      if (filled == 0) first_gap = row;
      filled += days;
    }
  }
  if (filled == 0) return;
  context.notice("{}: interpolating {}, the first after {}", table.where(first_gap), count_of(filled, "missing day"),
                 format_time(time[first_gap - 1]));
}

/// In the IERS's axes (y towards 90 W) the Chandler and annual wobbles both run clockwise.
void report_reversed_axes(const Series& pole, const std::string& source, const Context& context) {
  constexpr std::size_t lag = 30;
  double turning = 0;
  for (std::size_t t = 2 * lag; t < pole.values.rows(); t += lag) {
    const auto move = [&](std::size_t to, std::size_t axis) {
      return pole.values(to, axis) - pole.values(to - lag, axis);
    };
    const double cross = move(t - lag, 0) * move(t, 1) - move(t - lag, 1) * move(t, 0);
    if (!std::isnan(cross)) turning += cross;
  }
  if (turning > 0 && pole.values.rows() > 730) {
    context.notice("{}: the pole circles the wrong way; are x and y swapped, or is the sign of y reversed?", source);
  }
}

}  // namespace

Table checked_rows(const Table& table, std::optional<Time> until, const Context& context) {
  Table result = in_time_order(rows_until(table, until), context);
  if (result.rows() == 0 && until) {
    throw InputError("{}: there are no rows up to {}", table.source(), format_time(*until));
  }
  check_units(result);
  return result;
}

Series pole_series(const Table& table, std::optional<Time> until, const Context& context) {
  const Table rows = checked_rows(table, until, context);
  const Table observed = rows.select(plausible_rows(rows, context));
  if (observed.rows() == 0) throw InputError("{}: no row has both x and y", table.source());
  Series pole = to_series(observed, {"x", "y", "x_err", "y_err"}, one_day);
  report_gaps(observed, context);
  report_reversed_axes(pole, table.source(), context);
  return pole;
}

}  // namespace terracast::eop
