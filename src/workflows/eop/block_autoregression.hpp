#pragma once

#include <span>

#include "terracast/core/matrix.hpp"

namespace terracast::eop {

/// Predicts daily series from their sums over blocks of lags, which lengthen with age. That reaches back 512 days with
/// few coefficients. A ridge penalty holds down the old blocks.
///
/// The first series is the one of interest. Any others are known contributions to it, such as the atmosphere's; then
/// what they leave unexplained is modelled in its place.
class BlockAutoregression {
 public:
  static constexpr std::size_t memory = 512;

  struct Settings {
    std::size_t parts = 1;  ///< Columns to a series: 1 if real, 2 if complex.
    std::span<const std::size_t>
        edges;                 ///< Block j holds the lags after edges[j], up to edges[j + 1]; within `memory`.
    double ridge = 0;          ///< Of a feature's mean square, at a lag of 8 days; it grows as the lag squared.
    double weight_memory = 0;  ///< Days.
  };

  BlockAutoregression() = default;
  /// `values` needs well over `memory` rows.
  BlockAutoregression(Matrix values, const Settings& settings);

  /// The next `steps` rows after `recent`, which has at least `memory`.
  /// @param known  the first of those rows, with NaN where they are not known. The other columns of such a row follow
  ///               by the covariance of the one-day errors.
  [[nodiscard]] Matrix extend(Matrix recent, MatrixView known, std::size_t steps) const;

 private:
  void condition(Matrix& row, MatrixView known) const;

  Settings settings_;
  Matrix weights_;     ///< Row m j + u, column v: of the sum of column u over block j, in column v.
  Matrix covariance_;  ///< Of the one-day errors, up to a factor.
};

}  // namespace terracast::eop
