#pragma once

#include <functional>
#include <span>
#include <vector>

namespace terracast {

using ResidualFunction = std::function<std::vector<double>(std::span<const double>)>;

/// Minimises the soft-L1 loss, the sum of sqrt(1 + r^2), by Levenberg and Marquardt's method on reweighted residuals,
/// with derivatives by forward differences. The parameters should be of order 1. It stops when a step gains under 0.1%.
[[nodiscard]] std::vector<double> minimize_residuals(const ResidualFunction& residuals, std::vector<double> start,
                                                     int most_iterations = 25);

}  // namespace terracast
