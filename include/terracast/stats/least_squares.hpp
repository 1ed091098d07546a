#pragma once

#include <span>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// Weighted least squares on a fixed design A. It is factored once, so each fit costs one pass over the data.
class LeastSquares {
 public:
  /// @param design   full column rank.
  /// @param weights  one per row; all 1 when empty.
  explicit LeastSquares(MatrixView design, std::span<const double> weights = {});

  /// One column of coefficients for each column of targets.
  [[nodiscard]] Matrix solve(MatrixView targets) const;
  /// (A' W A)^-1 B.
  [[nodiscard]] Matrix covariance_times(Matrix b) const;

 private:
  Matrix weighted_design_;
  Matrix factor_;
};

}  // namespace terracast
