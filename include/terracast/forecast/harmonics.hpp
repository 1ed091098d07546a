#pragma once

#include <span>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// A design matrix at the steps first, first + 1, ...: a constant, a line in thousands of steps, then a cosine and a
/// sine for each period, which is in steps.
[[nodiscard]] Matrix harmonic_design(std::span<const double> periods, double first, std::size_t count);

/// exp(-age / memory) for `count` steps, oldest first; the last has age 0.
[[nodiscard]] std::vector<double> fading_weights(std::size_t count, double memory);

}  // namespace terracast
