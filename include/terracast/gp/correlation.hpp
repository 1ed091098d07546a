#pragma once

#include <cstdint>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// Correlation as a function of the scaled distance r.
enum class Shape : std::uint8_t {
  gaussian,     ///< exp(-r^2)
  matern32,     ///< (1 + r) exp(-r)
  exponential,  ///< exp(-r); its fields have no derivative.
};

/// A stationary correlation between fixed sites and any points, with r = |M (point - site)|.
/// Sites and points have one row each, and one column per coordinate.
class Correlation {
 public:
  /// One row per site, one column per point.
  struct Values {
    Matrix k;
    Matrix decay;  ///< -k'(r) / r, from which every derivative follows. Empty unless asked for.
  };

  Correlation() = default;
  Correlation(Shape shape, Matrix map, MatrixView sites);

  [[nodiscard]] const Matrix& sites() const { return sites_; }
  [[nodiscard]] Values at(MatrixView points, bool with_decay = false) const;
  /// k' weights, with one row per point. It never stores k, which makes it faster than at().
  [[nodiscard]] Matrix sums(MatrixView points, MatrixView weights) const;
  /// The derivative of k by one coordinate of the points.
  [[nodiscard]] Matrix slope(const Values& values, MatrixView points, std::size_t coordinate) const;
  /// The covariance of the gradient of a field with unit variance.
  [[nodiscard]] Matrix slope_covariance() const;
  /// The derivative of sum(weights * k) by M, where k is between the sites themselves and the weights are symmetric.
  [[nodiscard]] Matrix gradient_by_map(const Matrix& decay, Matrix weights) const;

 private:
  Shape shape_ = Shape::gaussian;
  Matrix map_;
  Matrix sites_;
  Matrix mapped_sites_;
};

}  // namespace terracast
