#pragma once

#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// A linear model. A row's prediction does not depend on the rows beside it.
struct Ridge {
  double intercept = 0;
  std::vector<double> coefficients;
  double penalty = 0;                  ///< The one that was used.
  double held_out_variance = missing;  ///< The mean squared leave-one-out error; it is not saved.

  [[nodiscard]] std::size_t inputs() const { return coefficients.size(); }
  [[nodiscard]] double predict(std::span<const double> row) const;
  [[nodiscard]] std::vector<double> predict(MatrixView inputs) const;
};

/// Minimises sum(error^2) + penalty |coefficients|^2; the intercept is free. Scale the inputs first.
/// @param penalties  positive. Of several, the one with the least leave-one-out error is taken.
/// @throws InputError if an input is missing.
[[nodiscard]] Ridge fit_ridge(MatrixView inputs, std::span<const double> targets, const std::vector<double>& penalties);

}  // namespace terracast
