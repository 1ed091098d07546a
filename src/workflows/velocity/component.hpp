#pragma once

#include "terracast/gp/process.hpp"
#include "terracast/workflows/velocity/field.hpp"

/// From independent Gaussian processes, one per component, to the Estimate of a vector on the sphere.
namespace terracast::velocity {

/// A pair of axes at a target point, along which a model works.
struct Axes {
  Pair east{1, 0};  ///< Where local east points, in these axes.
  Pair turning{};   ///< How fast they turn anticlockwise, in radians per km along each.
  /// The change of up to three model coordinates per km along each.
  std::array<Vector3, 2> steps{};
};

/// The correlations of a model's stations with some target points, and their derivatives if needed.
struct Cross {
  Matrix k;
  std::vector<Matrix> slopes;  ///< By model coordinate.
  Matrix slope_covariance;

  Cross(const Correlation& correlation, MatrixView points, Detail detail);
};

/// One component, with the covariance variance * k + offset_variance about its centre.
struct Component {
  Posterior posterior;
  double centre = 0;
  double variance = 0;
  double offset_variance = 0;

  /// Sets component `c` of the estimates, in each point's axes.
  void estimate(std::size_t c, const Cross& cross, std::span<const Axes> axes, Detail detail,
                std::span<Estimate> out) const;
};

/// Once both components are set, accounts for the turning of the axes and rotates to east and north.
void to_east_north(Estimate& estimate, const Axes& axes, Detail detail);

}  // namespace terracast::velocity
