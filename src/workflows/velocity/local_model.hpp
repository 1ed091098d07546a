#pragma once

#include <memory>

#include "terracast/workflows/velocity/field.hpp"

namespace terracast::velocity {

/// What the search on a patch finds.
struct LocalParameters {
  std::vector<double> theta;
  std::vector<double> inflation;  ///< Of each station's noise.
  std::vector<double> misfits;  ///< Of each station under Student-t noise, in standard deviations of the normal noise.

  void store(Archive& archive) { archive("theta", theta)("inflation", inflation)("misfits", misfits); }
};

enum class NoiseModel : std::uint8_t { gaussian, student };

/// Collocation on one patch, whose first station is its centre and whose farthest is `radius` km away.
///
/// The velocities are split along their principal axes in a local chart. Both components share a Matern 3/2
/// correlation on any ellipse; each has its own amplitude. The noise is tau^2 + beta^2 sigma^2. All of these are
/// fitted by maximum likelihood under weak priors.
[[nodiscard]] LocalParameters fit_local_model(const Network& patch, double radius, NoiseModel noise);

/// @throws InputError if the parameters are those of another patch.
[[nodiscard]] std::unique_ptr<Field> local_model(const Network& patch, double radius,
                                                 const LocalParameters& parameters);

}  // namespace terracast::velocity
