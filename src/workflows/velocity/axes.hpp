#pragma once

#include "terracast/gp/kriging.hpp"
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

/// Sets the velocities, their gradients and the covariances of both, as far as `detail` asks.
/// @param components  along each point's axes; two are turned to east and north.
void set_estimates(std::span<const Kriging::Estimates> components, std::span<const Axes> axes, Detail detail,
                   std::span<Estimate> out);

}  // namespace terracast::velocity
