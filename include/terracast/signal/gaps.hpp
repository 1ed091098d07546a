#pragma once

#include <span>

namespace terracast {

/// Fills each run of NaNs with the polynomial through the two nearest numbers on each side (one, where the signal
/// ends or another gap is in the way). The first and last values must be numbers.
void fill_gaps(std::span<double> signal);

/// Gives each NaN the last number before it; those at the start get `before`.
void carry_forward(std::span<double> signal, double before);

}  // namespace terracast
