#pragma once

#include <string_view>

namespace terracast {

inline constexpr double ozone_molar_mass = 47.997;  ///< g/mol

/// The micrograms per cubic metre in one part per billion of an ideal gas at 101.325 kPa.
[[nodiscard]] constexpr double ug_per_ppb(double molar_mass, double kelvin) {
  return molar_mass * 101.325 / (8.31446 * kelvin);
}

/// The temperature at which the air-quality rule `cn`, `us` or `eu` states concentrations.
[[nodiscard]] constexpr double reference_kelvin(std::string_view rule) { return rule == "eu" ? 293.15 : 298.15; }

}  // namespace terracast
