#pragma once

#include <optional>
#include <span>

#include "terracast/core/options.hpp"
#include "terracast/workflows/velocity/network.hpp"

namespace terracast::velocity {

/// A rigid rotation of the sphere.
struct Rotation {
  Vector3 omega;  ///< Radians per million years, anticlockwise seen from above its pole.

  /// Degrees, and degrees per million years.
  [[nodiscard]] static Rotation from_pole(double lon, double lat, double rate);
  /// East and north, in mm/yr.
  [[nodiscard]] Pair velocity(const Frame& at) const {
    return {earth_radius * dot(omega, at.north), -earth_radius * dot(omega, at.east)};
  }
};

/// Least squares with equal weights.
[[nodiscard]] Rotation fit_rotation(std::span<const Station> stations);

struct PoleFit {
  Rotation rotation;
  Matrix covariance;  ///< Of omega; multiplied by the reduced chi-square where that exceeds 1.
  double reduced_chi_square = 0;
  double rms = 0;  ///< Of the residual components, mm/yr.
  std::size_t stations = 0;
};

/// Least squares, weighted by each station's 2 x 2 covariance.
[[nodiscard]] PoleFit fit_pole(std::span<const Station> stations);

/// One row: the pole and rate with their errors, the Cartesian vector with its covariance, and the misfit.
[[nodiscard]] Table to_table(const PoleFit& fit);

/// The rotation to subtract: a given one or, if empty, the network's own weighted fit.
struct FrameChange {
  std::optional<Rotation> rotation;
  std::string spelled;
};

/// Subtracts the rotation from the table's `ve` and `vn`.
void change_frame(Table& table, const FrameChange& change, const Context& context);

}  // namespace terracast::velocity

template <>
struct terracast::Spelling<terracast::velocity::FrameChange> {
  static constexpr std::string_view placeholder = "LON/LAT/RATE";
  static velocity::FrameChange parse(std::string_view text);
  static std::string show(const velocity::FrameChange& value) { return value.spelled; }
};
