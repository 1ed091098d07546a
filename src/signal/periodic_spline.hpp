#pragma once

#include <span>
#include <vector>

namespace terracast {

/// Fits y(0 ... n-1) by least squares with a periodic spline whose period runs from the first knot to the last, and
/// gives it at `first` ... `first + count - 1`. Samples outside the period are wrapped into it for the fit, but the
/// values there continue the end polynomials, as in TVF-EMD's original program.
/// @param knots  at least three, rising.
/// @param order  the degree plus one.
[[nodiscard]] std::vector<double> periodic_spline_fit(std::span<const double> y, std::span<const std::size_t> knots,
                                                      std::size_t order, std::size_t first, std::size_t count);

}  // namespace terracast
