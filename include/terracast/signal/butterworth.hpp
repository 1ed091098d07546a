#pragma once

#include <span>
#include <vector>

namespace terracast {

/// A fourth-order Butterworth low-pass, run forwards and then backwards, so that it shifts no phase and halves the
/// amplitude at `period`. Each value depends on later ones. The ends are continued by point reflection.
/// @param signal  without gaps.
/// @param period  in steps, above 2.
[[nodiscard]] std::vector<double> butterworth_low_pass(std::span<const double> signal, double period);

}  // namespace terracast
