#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

/// The level-3 Daubechies-6 approximation of each variable. Gaps are bridged for the filter and stay gaps.
/// Each value depends on later ones, so this is causal only when given a history that ends at the cutoff.
[[nodiscard]] Series denoised(SeriesView series);

/// Runs a forecaster on the denoised history.
[[nodiscard]] std::unique_ptr<Forecaster> on_denoised(std::unique_ptr<Forecaster> forecaster);

}  // namespace terracast::eop
