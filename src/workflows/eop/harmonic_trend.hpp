#pragma once

#include "terracast/workflows/eop/methods.hpp"

namespace terracast::eop {

enum class TrendFit : std::uint8_t {
  least_squares,
  pso_ffrls,  ///< Least squares up to the day before, then one recursive update with a forgetting factor chosen by PSO.
};

/// Extrapolates a line and the Chandler, annual and semiannual wobbles, and adds a forecast of what they leave.
/// Reference: Yao, Hao, Cheng and Wang (2026), doi:10.14075/j.jgg.2025.11.376.
[[nodiscard]] std::unique_ptr<Forecaster> harmonic_trend(const MethodSettings& settings, TrendFit fit,
                                                         std::unique_ptr<Forecaster> of_residual);

}  // namespace terracast::eop
