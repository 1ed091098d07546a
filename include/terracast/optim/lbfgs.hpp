#pragma once

#include <functional>
#include <span>
#include <vector>

namespace terracast {

/// Returns the value at x, and fills in the gradient.
using SmoothObjective = std::function<double(std::span<const double> x, std::span<double> gradient)>;

struct DescentOptions {
  int most_evaluations = 50;
  double tolerance = 1e-3;  ///< Stop once an iteration gains less than this.
};

/// The best point that bounded L-BFGS (NLopt's) finds from `start`.
[[nodiscard]] std::vector<double> minimize_lbfgs(const SmoothObjective& objective, std::vector<double> start,
                                                 std::span<const double> lower, std::span<const double> upper,
                                                 const DescentOptions& options = {});

}  // namespace terracast
