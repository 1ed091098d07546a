#pragma once

#include <vector>

#include "terracast/gp/process.hpp"

namespace terracast {

/// Independent fields that were observed at the same sites and share one correlation k, with their gradients.
/// It is immutable, so threads may share it.
class Kriging {
 public:
  /// One field, with the covariance variance * k + offset_variance about its centre.
  struct Layer {
    std::vector<double> values;  ///< At the sites.
    std::vector<double> noise;   ///< The variance of each.
    double centre = 0;
    double variance = 0;
    double offset_variance = 0;
  };

  /// Of one field, with one row per point. What was not asked for is empty.
  struct Estimates {
    std::vector<double> mean;
    std::vector<double> variance;
    Matrix slope;             ///< One column per coordinate.
    Matrix slope_covariance;  ///< Of the slopes by coordinates i and j, in column i + j * coordinates.
  };

  /// @throws InputError if a covariance is not positive definite.
  Kriging(Correlation correlation, std::vector<Layer> layers);

  /// One result per layer.
  [[nodiscard]] std::vector<Estimates> at(MatrixView points, bool errors, bool slopes) const;

 private:
  void add_slopes(std::size_t layer, std::span<const Matrix> slopes, bool errors, Estimates& out) const;

  Correlation correlation_;
  std::vector<Layer> layers_;
  std::vector<Posterior> posteriors_;
  Matrix weights_;  ///< Of k in each layer's mean.
  std::vector<double> offsets_;
};

}  // namespace terracast
