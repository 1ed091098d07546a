#include "terracast/optim/residuals.hpp"

#include <cmath>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

double loss_of(std::span<const double> residuals) {
  double total = 0;
  for (const double r : residuals) total += std::sqrt(1 + r * r) - 1;
  return total;
}

/// [J r]' W [J r], for the Jacobian J and the weights W that turn the loss into least squares at this point.
Matrix normal_equations(const ResidualFunction& function, std::vector<double> point,
                        const std::vector<double>& residuals) {
  constexpr double nudge = 1e-5;
  Matrix system(residuals.size(), point.size() + 1);
  system.place(MatrixView(residuals), 0, point.size());
  for (std::size_t j = 0; j < point.size(); ++j) {
    point[j] += nudge;
    add_scaled(system.col(j), function(point), 1 / nudge);
    add_scaled(system.col(j), residuals, -1 / nudge);
    point[j] -= nudge;
  }
  std::vector<double> roots = residuals;
  for (double& r : roots) r = 1 / std::sqrt(std::sqrt(1 + r * r));
  for (std::size_t j = 0; j < system.cols(); ++j) multiply(system.col(j), roots);
  return narrow_cross_product(system, system);
}

}  // namespace

std::vector<double> minimize_residuals(const ResidualFunction& residuals, std::vector<double> start,
                                       int most_iterations) {
  std::vector<double> point = std::move(start);
  std::vector<double> current = residuals(point);
  const std::size_t n = point.size();
  double damping = 0.1;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const double loss = loss_of(current);
    const Matrix normal = normal_equations(residuals, point, current);
    const MatrixView top = normal.view().row_range(0, n);
    for (int attempt = 0; attempt < 8; ++attempt, damping *= 5) {
      Matrix damped(top.col_range(0, n));
      for (std::size_t j = 0; j < n; ++j) damped(j, j) *= 1 + damping;
      const auto factor = cholesky(std::move(damped));
      if (!factor) continue;
      std::vector<double> trial = point;
      add_scaled(trial, solve_factored(*factor, Matrix(top.col_range(n, 1))).values(), -1);
      if (std::vector<double> after = residuals(trial); loss_of(after) < loss) {
        point = std::move(trial);
        current = std::move(after);
        damping /= 5;
        break;
      }
    }
    if (loss_of(current) >= 0.999 * loss) break;
  }
  return point;
}

}  // namespace terracast
