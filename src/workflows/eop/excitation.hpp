#pragma once

#include "terracast/core/forecaster.hpp"

/// Our forecasts of the pole and UT1. Each splits the excitation into seasonal terms and a rest that a block
/// autoregression continues; the Liouville equation then carries the sum forward.
///
/// The history needs at least 1095 days and no gaps. Its columns and its known future are as for on_excitation().
namespace terracast::eop {

/// Of x and y. The fit includes four tides, and a local line for the mean pole.
[[nodiscard]] std::unique_ptr<Forecaster> pole_excitation(std::size_t window, bool has_contributions);

/// Of UT1-TAI without its tides.
[[nodiscard]] std::unique_ptr<Forecaster> ut1_excitation(std::size_t window);

}  // namespace terracast::eop
