#include "terracast/stats/least_squares.hpp"

#include <cmath>
#include <utility>

#include "terracast/core/linalg.hpp"

namespace terracast {

LeastSquares::LeastSquares(MatrixView design, std::span<const double> weights) : weighted_design_(design) {
  Matrix whitened(design);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const double root = std::sqrt(weights[row]);
    for (std::size_t col = 0; col < design.cols(); ++col) {
      weighted_design_(row, col) *= weights[row];
      whitened(row, col) *= root;
    }
  }
  factor_ = gram_factor(std::move(whitened));
}

Matrix LeastSquares::solve(MatrixView targets) const {
  return covariance_times(cross_product(weighted_design_, targets));
}

Matrix LeastSquares::covariance_times(Matrix b) const { return solve_factored(factor_, std::move(b)); }

}  // namespace terracast
