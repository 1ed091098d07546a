#pragma once

#include <memory>

#include "terracast/workflows/velocity/field.hpp"

namespace terracast::velocity {

struct LocalFit {
  std::unique_ptr<Field> field;
  std::vector<double> misfits;  ///< Of each station under Student-t noise, in standard deviations of the normal noise.
};

enum class NoiseModel : std::uint8_t { gaussian, student };

/// Collocation on one patch, whose first station is its centre and whose farthest is `radius` km away.
///
/// The velocities are split along their principal axes in a local chart. Both components share a Matern 3/2
/// correlation on any ellipse; each has its own amplitude. The noise is tau^2 + beta^2 sigma^2. All of these are
/// fitted by maximum likelihood under weak priors.
[[nodiscard]] LocalFit fit_local_model(const Network& patch, double radius, NoiseModel noise);

}  // namespace terracast::velocity
