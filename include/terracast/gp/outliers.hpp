#pragma once

#include <span>
#include <vector>

#include "terracast/gp/process.hpp"
#include "terracast/gp/weakened.hpp"

/// Two ways for a Gaussian process to resist bad observations: give them less weight, or leave them out.
namespace terracast {

struct Reweighted {
  std::vector<double> inflation;  ///< The factor on each site's noise variance.
  std::vector<double> misfits;    ///< The root of its expected squared error, in standard deviations without that.
};

/// Steps of expectation-maximisation for Student-t noise, under which a site's noise grows with its expected squared
/// error.
/// @param data       processes at the same sites, each with one realisation. A site has one factor for them all.
/// @param inflation  the factors that their noise already includes.
[[nodiscard]] Reweighted reweight(std::span<const Observed> data, Parameters theta, std::vector<double> inflation,
                                  double degrees_of_freedom, int steps);

/// One realisation, solved without its absent and bad sites.
struct Screened {
  Weakened inverse;
  Matrix weights;
  double roughness = 1;  ///< How much more variable than the covariance says it is.
  std::vector<std::size_t> dropped{};
};

/// Drops, in up to three rounds, the sites whose leave-one-out residuals reach `limit` standard deviations and half the
/// largest.
/// @param precision, extra  as for Weakened.
[[nodiscard]] Screened screen_sites(MatrixView precision, const Matrix& values, std::vector<double> extra,
                                    double limit);

}  // namespace terracast
