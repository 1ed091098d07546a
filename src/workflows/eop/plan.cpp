#include "plan.hpp"

#include "terracast/core/error.hpp"
#include "terracast/workflows/eop/eop.hpp"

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
          .calibration_stride = 15,
          .calibration_memory = 3650,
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

}  // namespace terracast::eop
