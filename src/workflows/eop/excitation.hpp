#pragma once

#include "terracast/core/forecaster.hpp"

/// Forecasts of the excitation, which the Liouville equation then carries forward. The excitation is split into
/// seasonal terms and a rest that BlockAutoregression continues.
///
/// The history needs at least 1095 days and no gaps. Any columns after the orientation are contributions to its
/// excitation, in the same unit. `known_future` has the history's columns, and NaN where they are not known.
namespace terracast::eop {

/// Of x and y. The fit includes four tides, and a local line for the mean pole.
[[nodiscard]] std::unique_ptr<Forecaster> pole_excitation(std::size_t window, bool has_contributions);

/// Of UT1-TAI without its tides.
[[nodiscard]] std::unique_ptr<Forecaster> ut1_excitation(std::size_t window);

/// Runs a forecaster on the daily changes of one variable, and sums them up again.
[[nodiscard]] std::unique_ptr<Forecaster> on_daily_changes(std::unique_ptr<Forecaster> forecaster);

}  // namespace terracast::eop
