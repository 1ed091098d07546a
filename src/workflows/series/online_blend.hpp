#pragma once

#include <memory>

#include "terracast/core/forecaster.hpp"

namespace terracast::series {

/// The default for any series: persistence, drift, seasonal rules and two ridge regressions, blended online by their
/// recent errors. It has nothing to fit, and learns from each forecast as it is verified.
[[nodiscard]] std::unique_ptr<Forecaster> online_blend();

}  // namespace terracast::series
