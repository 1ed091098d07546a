#pragma once

#include "terracast/workflows/eop/methods.hpp"
#include "trend.hpp"

/// A line and the Chandler, annual and semiannual wobbles, as Yao, Hao, Cheng and Wang (2026) fit them;
/// doi:10.14075/j.jgg.2025.11.376.
namespace terracast::eop {

[[nodiscard]] TrendFit least_squares_wobbles(const MethodSettings& settings);

/// Least squares up to the day before, then one recursive update with a forgetting factor chosen by a swarm.
[[nodiscard]] TrendFit pso_ffrls_wobbles(const MethodSettings& settings);

}  // namespace terracast::eop
