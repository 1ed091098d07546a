#pragma once

#include <cmath>
#include <numbers>
#include <span>
#include <vector>

/// Geometry on a spherical Earth. Distances are chords, which keep covariances positive definite and know no date line.
namespace terracast {

inline constexpr double earth_radius = 6371;  ///< km
inline constexpr double degree = std::numbers::pi / 180;

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  [[nodiscard]] double operator[](std::size_t axis) const {
    if (axis == 0) return x;
    return axis == 1 ? y : z;
  }
  friend Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator*(double s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend double dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend double norm(const Vector3& a) { return std::sqrt(dot(a, a)); }
};

/// A point, as its three local unit vectors. At a pole, east and north are the limits along its given meridian.
struct Frame {
  Vector3 up;
  Vector3 east;
  Vector3 north;
};

/// Into [-180, 180), rounded to 1e-9 degree (0.1 mm), so that every convention gives the same number.
[[nodiscard]] inline double wrap_longitude(double lon) {
  const double nanodegrees = std::round((lon - 360 * std::floor(lon / 360 + 0.5)) * 1e9);
  return nanodegrees >= 180e9 ? -180 : nanodegrees / 1e9;
}

[[nodiscard]] inline Frame frame_at(double lon, double lat) {
  const double lambda = wrap_longitude(lon) * degree;
  const double cos_lon = std::cos(lambda);
  const double sin_lon = std::sin(lambda);
  const double cos_lat = std::cos(lat * degree);
  const double sin_lat = std::sin(lat * degree);
  return {{cos_lat * cos_lon, cos_lat * sin_lon, sin_lat},
          {-sin_lon, cos_lon, 0},
          {-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat}};
}

/// Between unit vectors, in km.
[[nodiscard]] inline double chord(const Vector3& a, const Vector3& b) { return earth_radius * norm(a - b); }

/// The same longitudes without a jump: the circle is cut in the widest gap between them.
[[nodiscard]] std::vector<double> continuous_longitudes(std::span<const double> longitudes);

}  // namespace terracast
