#include "plan.hpp"

#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/eop/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {

std::size_t whole_days(Duration duration, std::string_view flag, int most) {
  if (duration % one_day != Duration::zero() || duration < one_day || duration > most * one_day) {
    throw InputError("{}: {} is not a whole number of days from 1d to {}d", flag, format_duration(duration), most);
  }
  return static_cast<std::size_t>(duration / one_day);
}

BacktestPlan make_plan(std::vector<Origin> origins, Duration horizon, double level, const Context& context) {
  return {.origins = std::move(origins),
          .steps = whole_days(horizon, "--horizon", longest_horizon),
          .level = level,
          .calibration = calibration,
          .threads = context.threads};
}

MethodSettings make_settings(std::optional<Duration> window, SeriesView history, const Context& context) {
  MethodSettings settings{.seed = static_cast<std::uint64_t>(context.seed)};
  if (window) settings.window = whole_days(*window, "--window", 36'500);
  if (settings.window <= history.size()) return settings;
  const std::string available = fmt::format("{}d of history up to {}", history.size(), format_time(history.end()));
  if (window) throw InputError("--window: {}d is more than the {}", settings.window, available);
  context.notice("there are only {}, less than the usual {}d", available, settings.window);
  return settings;
}

void allow_for_provisional_values(Forecast& forecast, SeriesView pole, double level) {
  constexpr double gain = 2.236;  // The first day is close to 2 p(0) - p(-1), which multiplies errors by sqrt(5).
  const MatrixView errors = stated_errors(pole.until(forecast.cutoff).last(60)).values;
  for (std::size_t axis = 0; axis < errors.cols(); ++axis) {
    if (has_missing(errors.col(axis))) continue;
    const double latest = errors.col(axis).back();
    const double usual = median({errors.col(axis).begin(), errors.col(axis).end()});
    if (latest <= 2 * usual) continue;
    const double extra = normal_critical(level) * gain * std::sqrt(latest * latest - usual * usual);
    for (double& half_width : forecast.half_width.col(axis)) half_width = std::hypot(half_width, extra);
  }
}

}  // namespace terracast::eop
