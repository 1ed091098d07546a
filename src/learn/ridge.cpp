#include "terracast/learn/ridge.hpp"

#include <cmath>
#include <numeric>

#include "terracast/core/error.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

/// Subtracts the mean, and returns it.
double centre(std::span<double> column) {
  const double middle = mean(column);
  for (double& value : column) value -= middle;
  return middle;
}

/// Each residual over one minus its leverage is the error of a fit without that row.
double leave_one_out_variance(const Matrix& x, const Matrix& by_case, Matrix residuals, const Matrix& factor,
                              const Matrix& coefficients) {
  add_product(residuals, x, coefficients, -1);
  const Matrix whitened = solve_lower(factor, by_case);
  const auto count = static_cast<double>(x.rows());
  double squares = 0;
  for (std::size_t row = 0; row < x.rows(); ++row) {
    const double leverage = 1 / count + dot(whitened.col(row), whitened.col(row));
    squares += std::pow(residuals(row, 0) / (1 - leverage), 2);
  }
  return squares / count;
}

}  // namespace

double Ridge::predict(std::span<const double> row) const {
  return std::inner_product(coefficients.begin(), coefficients.end(), row.begin(), intercept);
}

std::vector<double> Ridge::predict(MatrixView inputs) const {
  std::vector values(inputs.rows(), intercept);
  for (std::size_t col = 0; col < coefficients.size(); ++col) {
    for (std::size_t row = 0; row < values.size(); ++row) values[row] += coefficients[col] * inputs(row, col);
  }
  return values;
}

Ridge fit_ridge(MatrixView inputs, std::span<const double> targets, const std::vector<double>& penalties) {
  Matrix x(inputs);
  Matrix y{MatrixView(targets)};
  if (has_missing(x.values()) || has_missing(targets)) throw InputError("a ridge regression got a missing value");
  std::vector<double> means;
  for (std::size_t col = 0; col < x.cols(); ++col) means.push_back(centre(x.col(col)));
  const double target_mean = centre(y.col(0));
  const Matrix gram = cross_product(x, x);
  const Matrix moments = cross_product(x, y);
  const Matrix by_case = transposed(x);

  Ridge best;
  for (const double penalty : penalties) {
    Matrix penalised = gram;
    for (std::size_t i = 0; i < gram.rows(); ++i) penalised(i, i) += penalty;
    const auto factor = cholesky(std::move(penalised));
    if (!factor) continue;
    const Matrix solution = solve_factored(*factor, moments);
    const double variance = leave_one_out_variance(x, by_case, y, *factor, solution);
    if (best.penalty > 0 && !(variance < best.held_out_variance)) continue;
    best = {target_mean - dot(means, solution.col(0)), {std::from_range, solution.col(0)}, penalty, variance};
  }
  if (best.penalty <= 0) throw InputError("a ridge regression needs a larger penalty for these inputs");
  return best;
}

}  // namespace terracast
