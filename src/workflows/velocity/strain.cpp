#include "terracast/workflows/velocity/strain.hpp"

#include <algorithm>

namespace terracast::velocity {

std::array<Measured, strain_quantities.size()> strain_of(const Estimate& estimate) {
  constexpr double nanostrain = 1000;  // Per mm/yr per km.
  // A combination of exx, eyy, exy and rotation, with its error.
  const auto combined = [&](double xx, double yy, double xy, double spin = 0) {
    const std::array weights{xx, (xy - spin) / 2, (xy + spin) / 2, yy};
    double value = 0;
    double variance = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      value += weights[i] * estimate.gradient[i];
      for (std::size_t j = 0; j < weights.size(); ++j) {
        variance += weights[i] * estimate.gradient_covariance[i][j] * weights[j];
      }
    }
    return Measured{nanostrain * value, nanostrain * std::sqrt(std::max(variance, 0.0))};
  };
  const Measured xx = combined(1, 0, 0);
  const Measured yy = combined(0, 1, 0);
  const Measured xy = combined(0, 0, 1);

  // Each nonlinear quantity is homogeneous, so it equals its own linearisation at the estimate.
  const double twice_angle = std::atan2(2 * xy.value, xx.value - yy.value);
  const double c = std::cos(twice_angle);
  const double s = std::sin(twice_angle);
  const Measured shear = combined(c / 2, -c / 2, s);
  const double random_axis = 180 / std::sqrt(12.0);
  const double turn = combined(-s / 2, s / 2, c).error / (2 * degree);
  const Measured azimuth{std::fmod(270 - twice_angle / (2 * degree), 180),
                         turn < random_axis * shear.value ? turn / shear.value : random_axis};
  const double size = std::sqrt(xx.value * xx.value + yy.value * yy.value + 2 * xy.value * xy.value);
  const Measured invariant = size > 0 ? combined(xx.value / size, yy.value / size, 2 * xy.value / size) : xx;
  return {xx,
          yy,
          xy,
          combined(0, 0, 0, 1),
          combined(1, 1, 0),
          shear,
          combined((1 + c) / 2, (1 - c) / 2, s),
          combined((1 - c) / 2, (1 + c) / 2, -s),
          azimuth,
          invariant};
}

}  // namespace terracast::velocity
