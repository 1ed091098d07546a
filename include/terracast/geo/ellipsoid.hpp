#pragma once

#include "terracast/geo/sphere.hpp"

namespace terracast {

struct Geodetic {
  double lon = 0;  ///< Degrees.
  double lat = 0;
  double height = 0;  ///< Metres above the ellipsoid.
};

/// From Earth-centred metres, on GRS80. Bowring's (1976) formula, exact to a micrometre within 10 km of the surface.
[[nodiscard]] inline Geodetic to_geodetic(const Vector3& xyz) {
  constexpr double a = 6378137;
  constexpr double b = a * (1 - 1 / 298.257222101);
  constexpr double e2 = 1 - b * b / (a * a);
  const double p = std::hypot(xyz.x, xyz.y);
  const double beta = std::atan2(xyz.z * a, p * b);
  const double lat =
      std::atan2(xyz.z + e2 * a * a / b * std::pow(std::sin(beta), 3), p - e2 * a * std::pow(std::cos(beta), 3));
  const double height = p * std::cos(lat) + xyz.z * std::sin(lat) - a * std::sqrt(1 - e2 * std::pow(std::sin(lat), 2));
  return {std::atan2(xyz.y, xyz.x) / degree, lat / degree, height};
}

}  // namespace terracast
