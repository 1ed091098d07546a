#include "terracast/learn/ridge.hpp"

#include <cmath>
#include <numeric>

#include "terracast/core/error.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

/// Subtracts the weighted mean, which it returns, and multiplies by the roots of the weights.
double centre(std::span<double> column, std::span<const double> weights) {
  const double mean = dot(column, weights) / sum(weights);
  for (std::size_t row = 0; row < column.size(); ++row) column[row] = (column[row] - mean) * std::sqrt(weights[row]);
  return mean;
}

/// Each residual over one minus its leverage is the error of a fit without that row.
double leave_one_out_error(const Matrix& x, const Matrix& by_case, Matrix residuals, const Matrix& factor,
                           const Matrix& coefficients, std::span<const double> weights) {
  add_product(residuals, x, coefficients, -1);
  const Matrix whitened = solve_lower(factor, by_case);
  const double total_weight = sum(weights);
  double error = 0;
  for (std::size_t row = 0; row < x.rows(); ++row) {
    const double leverage = weights[row] / total_weight + dot(whitened.col(row), whitened.col(row));
    error += std::pow(residuals(row, 0) / (1 - leverage), 2);
  }
  return error;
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

Ridge fit_ridge(MatrixView inputs, std::span<const double> targets, const std::vector<double>& penalties,
                std::span<const double> weights) {
  const std::vector<double> ones(inputs.rows(), 1);
  if (weights.empty()) weights = ones;
  Matrix x(inputs);
  Matrix y{MatrixView(targets)};
  if (has_missing(x.values()) || has_missing(targets)) throw InputError("a ridge regression got a missing value");
  std::vector<double> means;
  for (std::size_t col = 0; col < x.cols(); ++col) means.push_back(centre(x.col(col), weights));
  const double target_mean = centre(y.col(0), weights);
  const Matrix gram = cross_product(x, x);
  const Matrix moments = cross_product(x, y);
  const Matrix by_case = penalties.size() > 1 ? transposed(x) : Matrix();

  Ridge best;
  double least_error = HUGE_VAL;
  for (const double penalty : penalties) {
    Matrix penalised = gram;
    for (std::size_t i = 0; i < gram.rows(); ++i) penalised(i, i) += penalty;
    const auto factor = cholesky(std::move(penalised));
    if (!factor) continue;
    const Matrix solution = solve_factored(*factor, moments);
    const double error =
        penalties.size() > 1 ? leave_one_out_error(x, by_case, y, *factor, solution, weights) : missing;
    if (best.penalty > 0 && !(error < least_error)) continue;
    least_error = error;
    best = {
        target_mean - dot(means, solution.col(0)), {std::from_range, solution.col(0)}, penalty, error / sum(weights)};
  }
  if (best.penalty <= 0) throw InputError("a ridge regression needs a larger penalty for these inputs");
  return best;
}

}  // namespace terracast
