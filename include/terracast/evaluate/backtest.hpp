#pragma once

#include <optional>
#include <vector>

#include "terracast/core/forecaster.hpp"
#include "terracast/forecast/interval_calibrator.hpp"

namespace terracast {

/// A moment at which to forecast.
struct Origin {
  Time cutoff;            ///< The last observed time.
  Series as_issued{};     ///< The latest observations as they stood then, if they were revised since. Ends at `cutoff`.
  Series known_future{};  ///< Forecasts of other quantities that had been issued by then.
};

struct BacktestPlan {
  std::vector<Origin> origins;  ///< In rising order.
  std::size_t steps = 1;
  std::optional<Time> train_end{};  ///< Fit once on the observations up to here; by default, anew at every cutoff.
  double level = 0.95;
  Calibration calibration{};
  bool allow_missing = false;  ///< A variable that cannot be forecast, or given an interval, gets NaN and no error.
  int threads = 0;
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
