#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

/// Forecasts dX and dY: a slowly changing offset and free core nutation, plus what the IAU 2000 model leaves at four
/// forced periods and an autoregression of the rest. The history needs 900 days and no gaps.
[[nodiscard]] std::unique_ptr<Forecaster> free_core_nutation(std::size_t window);

}  // namespace terracast::eop
