#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

/// Forecasts the excitation that drives the pole, and lets the Earth's resonance carry it forward.
///
/// With p = x - i y, the daily Liouville equation is p(t) = a p(t-1) + (1 - a) chi(t), where a turns by the Chandler
/// frequency and damps. The excitation chi is split into a local line, seasonal and tidal terms, and a rest that
/// BlockAutoregression continues. The history needs at least 1095 days and no gaps.
[[nodiscard]] std::unique_ptr<Forecaster> excitation_forecaster(std::size_t window);

}  // namespace terracast::eop
