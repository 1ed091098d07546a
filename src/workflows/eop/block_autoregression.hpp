#pragma once

#include <span>

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

struct BlockSettings {
  std::size_t parts = 1;  ///< Columns to a series: 1 if real, 2 if complex.
  /// Block j holds the lags after edges[j], up to edges[j + 1]. A fit needs well over the last of them in rows.
  std::span<const std::size_t> edges;
  double ridge = 0;          ///< Of a feature's mean square, at a lag of 8 days; it grows as the lag squared.
  double weight_memory = 0;  ///< Days.
};

/// Predicts daily series from their sums over blocks of lags, which lengthen with age. That reaches far back with few
/// coefficients. A ridge penalty holds down the old blocks.
///
/// The first series is the one of interest. Any others are known contributions to it, such as the atmosphere's; then
/// what they leave unexplained is modelled in its place. The known future has the history's columns, with NaN where
/// they are not known; those follow from the rest of their row, by the covariance of the one-day errors.
[[nodiscard]] std::unique_ptr<Forecaster> block_autoregression(const BlockSettings& settings);

}  // namespace terracast::eop
