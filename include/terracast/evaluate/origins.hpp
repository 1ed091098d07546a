#pragma once

#include <optional>
#include <vector>

#include "terracast/evaluate/backtest.hpp"

/// The backtest of a method whose cutoffs are independent of each other.
namespace terracast {

struct BacktestPlan {
  std::vector<Origin> origins;  ///< In rising order.
  std::size_t steps = 1;
  std::optional<Time> train_end{};  ///< Fit once on the observations up to here; by default, anew at every cutoff.
  double level = 0.95;
  Calibration calibration{};
  bool allow_missing = false;  ///< A variable that cannot be forecast, or given an interval, gets NaN and no error.
  int threads = 0;
  std::vector<int> leads{};  ///< Only these of the steps are wanted; by default, all.
  std::size_t inputs = 0;    ///< How many of the series' last variables the method does not forecast.
};

/// One row per lead, one column per variable. The interval is value ± half_width.
struct Forecast {
  Time cutoff;
  Matrix value;
  Matrix half_width;
};

/// Forecasts from each origin, in parallel, with intervals from the errors verified before it.
///
/// The past origins lie on a grid fixed in absolute time. A forecast therefore depends only on the observations up to
/// its cutoff, bit for bit, and not on the plan's other origins; a real prediction is a plan with one origin.
/// @throws TooLittleHistory if an origin has too little before it for the method or for its intervals.
[[nodiscard]] std::vector<Forecast> backtest(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan);

}  // namespace terracast
