#pragma once

#include <span>

#include "terracast/core/matrix.hpp"

namespace terracast {

struct TvfemdOptions {
  static constexpr int highest_order = 40;
  static constexpr std::size_t fewest_samples = 16;

  double bandwidth = 0.1;  ///< Sifting stops once a component's relative bandwidth is below this.
  int order = 26;          ///< Of the filter's B-splines: the degree plus one.
  int most_components = 50;
};

/// Empirical mode decomposition with a time-varying filter (Li, Li and Mo 2017, doi:10.1016/j.sigpro.2017.03.019).
/// It reproduces the first author's program to 1e-5 on signals of 800 samples.
///
/// Every value of a component depends on the whole signal, later samples included. The method is also discontinuous:
/// on quantised data, one more sample or a change in the last bit can move a component visibly.
/// @param signal  evenly spaced, without gaps.
/// @returns one column per component, fastest first. They sum to the signal.
/// @throws InputError for a gap, fewer than 16 samples or an option out of range.
[[nodiscard]] Matrix tvfemd(std::span<const double> signal, const TvfemdOptions& options = {});

}  // namespace terracast
