#pragma once

#include <array>
#include <string_view>

#include "terracast/workflows/velocity/field.hpp"

namespace terracast::velocity {

struct StrainQuantity {
  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
};

/// Extension is positive. A nanostrain is 1e-9.
inline constexpr std::array<StrainQuantity, 10> strain_quantities{{
    {"exx", "1e-9/yr", "strain rate, east-east"},
    {"eyy", "1e-9/yr", "strain rate, north-north"},
    {"exy", "1e-9/yr", "strain rate, east-north (tensor shear, half the engineering shear)"},
    {"rotation", "1e-9 rad/yr", "rotation rate, anticlockwise positive"},
    {"dilatation", "1e-9/yr", "dilatation rate, exx + eyy"},
    {"max_shear", "1e-9/yr", "maximum shear strain rate, (e1 - e2) / 2"},
    {"e1", "1e-9/yr", "most extensional principal strain rate"},
    {"e2", "1e-9/yr", "most compressional principal strain rate"},
    {"azimuth", "degree", "azimuth of e1, clockwise from north"},
    {"second_invariant", "1e-9/yr", "second invariant, sqrt(exx^2 + eyy^2 + 2 exy^2)"},
}};

struct Measured {
  double value = 0;
  double error = 0;  ///< One standard error.
};

/// In the order of strain_quantities. The errors of the last five are propagated to first order, so they are rough
/// where the shear is not well above its own error; the azimuth's stops at that of a random axis, 52 degrees.
[[nodiscard]] std::array<Measured, strain_quantities.size()> strain_of(const Estimate& estimate);

}  // namespace terracast::velocity
