#pragma once

#include "terracast/core/context.hpp"
#include "terracast/evaluate/backtest.hpp"
#include "terracast/workflows/eop/methods.hpp"

/// What predict and evaluate must do alike for their numbers to agree.
namespace terracast::eop {

/// @throws InputError, naming `flag`, unless the duration is a whole number of days up to `most`.
[[nodiscard]] std::size_t whole_days(Duration duration, std::string_view flag, int most);

[[nodiscard]] BacktestPlan make_plan(std::vector<Origin> origins, Duration horizon, double level,
                                     const Context& context);

/// @param history  up to the first cutoff.
/// @throws InputError if the window that was asked for is longer. The default one shrinks, with a notice.
[[nodiscard]] MethodSettings make_settings(std::optional<Duration> window, SeriesView history, const Context& context);

/// Past errors come from settled values, but a rapid series ends with provisional ones, which are noisier. Where the
/// stated error at the cutoff is over twice that of the days before, this adds its effect to the interval.
void allow_for_provisional_values(Forecast& forecast, SeriesView pole, double level);

}  // namespace terracast::eop
