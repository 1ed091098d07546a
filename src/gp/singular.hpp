#pragma once

#include <optional>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/matrix.hpp"

/// Guards against a singular covariance.
namespace terracast {

/// Adds the variances to the diagonal, with a trace more that outweighs rounding when they are next to nothing.
inline void add_noise(Matrix& covariance, std::span<const double> variances) {
  constexpr double jitter = 1e-11;
  for (std::size_t i = 0; i < variances.size(); ++i) covariance(i, i) += variances[i] + jitter * covariance(i, i);
}

/// A covariance's factor or inverse.
/// @throws InputError if there is none.
template <class Solved>
[[nodiscard]] Solved unless_singular(std::optional<Solved> solved) {
  if (!solved) throw InputError("the covariance is singular; do two sites coincide without any noise?");
  return *std::move(solved);
}

}  // namespace terracast
