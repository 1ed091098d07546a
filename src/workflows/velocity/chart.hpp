#pragma once

#include "axes.hpp"

namespace terracast::velocity {

/// A stereographic map about a centre, in units of `radius` km. It is conformal, and regular at the poles.
class Chart {
 public:
  struct Place {
    Pair position;
    Axes axes;  ///< The map's own.
  };

  /// The map's axes are the centre's east and north, turned anticlockwise by `angle` radians.
  Chart(const Frame& centre, double radius, double angle = 0)
      : up_(centre.up),
        first_(std::cos(angle) * centre.east + std::sin(angle) * centre.north),
        second_(std::cos(angle) * centre.north - std::sin(angle) * centre.east),
        per_km_(1 / radius) {}

  [[nodiscard]] Place place(const Frame& point) const {
    const double stretch = 2 / std::max(1 + dot(point.up, up_), 1e-9);  // The antipode maps to infinity.
    const double x = stretch * dot(point.up, first_);
    const double y = stretch * dot(point.up, second_);
    const double tilt = dot(point.east, up_) / 2;
    const double units = earth_radius * per_km_;
    return {{units * x, units * y},
            {.east = {dot(point.east, first_) - tilt * x, dot(point.east, second_) - tilt * y},
             .turning = {y * (0.5 / earth_radius), -x * (0.5 / earth_radius)},
             .steps = {{{stretch * per_km_, 0, 0}, {0, stretch * per_km_, 0}}}}};
  }

 private:
  Vector3 up_;
  Vector3 first_;
  Vector3 second_;
  double per_km_;
};

}  // namespace terracast::velocity
