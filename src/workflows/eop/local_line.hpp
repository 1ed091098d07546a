#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

/// As detrended(), for a line that is fitted with weights exp(-age / memory). A forecast from a later cutoff than the
/// fit's first brings the line up to date, with as many of the days between as `lookback` reaches.
/// @param memory  days.
/// @param window  the most rows that a history has.
[[nodiscard]] std::unique_ptr<Forecaster> around_local_line(double memory, std::size_t window, std::size_t lookback,
                                                            std::unique_ptr<Forecaster> of_residual);

}  // namespace terracast::eop
