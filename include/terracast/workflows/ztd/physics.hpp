#pragma once

#include <cmath>

#include "terracast/core/time.hpp"
#include "terracast/geo/sphere.hpp"

/// Delays in mm, pressures in hPa, temperatures in K, heights in m, angles in degrees.
namespace terracast::ztd {

inline constexpr double zero_celsius = 273.15;
inline constexpr double standard_gravity = 9.80665;

/// Fractional; 1 January 00:00 UTC is 1.
[[nodiscard]] inline double day_of_year(Time time) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(time)};
  return 1 + static_cast<double>((time - std::chrono::sys_days{date.year() / 1 / 1}).count()) / 86400;
}

/// Mean gravity in the air column, relative to 9.784 m/s^2.
[[nodiscard]] constexpr double gravity_factor(double cos_twice_lat, double height) {
  return 1 - 0.00266 * cos_twice_lat - 2.8e-7 * height;
}

/// Saastamoinen (1972), as refined by Davis et al. (1985).
[[nodiscard]] constexpr double hydrostatic_delay(double pressure, double gravity) {
  return 2.2768 * pressure / gravity;
}

/// Askne and Nordius (1987).
/// @param scale_height  the gas constant of dry air over (lambda + 1) g, in m/K.
[[nodiscard]] constexpr double wet_delay(double vapour_pressure, double mean_temperature, double scale_height) {
  constexpr double k2 = 64.79 - 77.604 * 18.0152 / 28.9644;
  return 1e-3 * (k2 + 377600 / mean_temperature) * scale_height * vapour_pressure;
}

/// The mean temperature of the water vapour, from that at the surface (Bevis et al. 1992).
[[nodiscard]] constexpr double bevis_mean_temperature(double temperature) { return 70.2 + 0.72 * temperature; }

/// In mm (Bevis et al. 1994).
[[nodiscard]] constexpr double precipitable_water(double zwd, double mean_temperature) {
  return zwd * 1e8 / (1000 * 461.5 * (3.739e5 / mean_temperature + 22.1));
}

}  // namespace terracast::ztd
