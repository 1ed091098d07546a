#pragma once

#include <vector>

#include "terracast/workflows/velocity/network.hpp"

namespace terracast::velocity {

/// variance exp(-(d / length)^2), plus the nugget at d = 0.
struct GaussianCovariance {
  double variance = 0;  ///< (mm/yr)^2
  double length = 0;    ///< km
  double nugget = 0;
};

/// For each component of zero-mean velocities, fits the products of pairs, binned by distance, up to the first bin
/// that is not positive. At most 10,000 evenly spaced stations form the pairs.
[[nodiscard]] std::vector<GaussianCovariance> fit_empirical_covariances(const Network& network);

}  // namespace terracast::velocity
