#include "terracast/learn/fast_network.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "terracast/core/error.hpp"
#include "terracast/core/lanes.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

constexpr double weight_limit = 5;

/// Writes each unit's output into a column of `outputs`.
TERRACAST_VECTORIZED void activate(MatrixView inputs, MatrixView hidden, std::span<double> outputs) {
  const std::size_t rows = inputs.rows();
  for (std::size_t unit = 0; unit < hidden.cols(); ++unit) {
    const std::span<double> z = outputs.subspan(unit * rows, rows);
    const std::span<const double> weights = hidden.col(unit);
    std::size_t i = 0;
    for (; i + lanes <= rows; i += lanes) {
      Lanes total = Lanes{} - weights.back();
      for (std::size_t j = 0; j < inputs.cols(); ++j) {
        Lanes x;
        std::memcpy(&x, &inputs.col(j)[i], sizeof x);
        total -= weights[j] * x;
      }
      std::memcpy(&z[i], &total, sizeof total);
    }
    for (; i < rows; ++i) {
      z[i] = -weights.back();
      for (std::size_t j = 0; j < inputs.cols(); ++j) z[i] -= weights[j] * inputs(i, j);
    }
  }
  exp_in_place(outputs);
  for (double& value : outputs) value = 1 / (1 + value);
}

/// The inputs, then the hidden outputs.
Matrix design_of(MatrixView inputs, MatrixView hidden) {
  Matrix design(inputs.rows(), inputs.cols() + hidden.cols());
  design.place(inputs, 0);
  activate(inputs, hidden, design.values().subspan(inputs.rows() * inputs.cols()));
  return design;
}

/// The training error of a hidden layer. The direct links are projected out once, so each trial solves only for v.
class TrainingError {
 public:
  TrainingError(MatrixView inputs, std::span<const double> target, double penalty)
      : inputs_(inputs),
        known_(inputs.rows(), inputs.cols() + 1),
        ridge_(std::max(penalty, 1e-12) * static_cast<double>(inputs.rows())) {
    const Matrix basis = orthonormal_basis(Matrix(inputs));
    Matrix residual{MatrixView(target)};
    add_product(residual, basis, cross_product(basis, residual), -1);
    known_.place(basis, 0);
    known_.place(residual, 0, inputs.cols());
    linear_error_ = dot(residual.values(), residual.values());
  }

  double operator()(std::span<const double> weights) const {
    const std::size_t units = inputs_.cols();
    thread_local Matrix outputs;
    if (outputs.rows() != inputs_.rows() || outputs.cols() != units) outputs = Matrix(inputs_.rows(), units);
    activate(inputs_, {weights.data(), units + 1, units, units + 1}, outputs.values());
    const Matrix overlap = narrow_cross_product(known_, outputs);
    Matrix normal = narrow_cross_product(outputs, outputs);
    Matrix right(units, 1);
    for (std::size_t k = 0; k < units; ++k) {
      for (std::size_t j = k; j < units; ++j)
        normal(j, k) -= dot(overlap.col(j).first(units), overlap.col(k).first(units));
      normal(k, k) += ridge_;
      right(k, 0) = overlap(units, k);
    }
    const auto factor = cholesky(std::move(normal));
    if (!factor) return missing;
    const Matrix explained = solve_lower(*factor, std::move(right));
    return std::max(linear_error_ - dot(explained.values(), explained.values()), 0.0) /
           static_cast<double>(inputs_.rows());
  }

 private:
  MatrixView inputs_;
  Matrix known_;  ///< An orthonormal basis of the inputs, then what they leave of the target.
  double ridge_;
  double linear_error_ = 0;
};

}  // namespace

Matrix FastNetwork::predict(MatrixView inputs) const { return product(design_of(inputs, hidden), output); }

FastNetwork solve_fast_network(MatrixView inputs, MatrixView targets, Matrix hidden, double penalty) {
  const std::size_t rows = inputs.rows();
  Matrix design(rows + hidden.cols(), inputs.cols() + hidden.cols());
  design.place(design_of(inputs, hidden), 0);
  for (std::size_t unit = 0; unit < hidden.cols(); ++unit) {
    design(rows + unit, inputs.cols() + unit) = std::sqrt(penalty * static_cast<double>(rows));
  }
  Matrix padded(design.rows(), targets.cols());
  padded.place(targets, 0);
  return {std::move(hidden), product(pseudo_inverse(std::move(design)), padded)};
}

HiddenLayerSearch search_hidden_layer(MatrixView inputs, std::span<const double> target, double penalty,
                                      const Optimizer& optimizer, const SearchOptions& options) {
  const std::size_t units = inputs.cols();
  if (units == 0 || inputs.rows() < 2 * units || target.size() != inputs.rows()) {
    throw InputError("a fast learning network needs one target per row, and twice as many rows as inputs");
  }
  const std::size_t count = units * (units + 1);
  const Problem problem{std::vector(count, -weight_limit), std::vector(count, weight_limit),
                        TrainingError(inputs, target, penalty)};
  Optimum best = optimizer.minimize(problem, options);
  return {Matrix(MatrixView(best.point.data(), units + 1, units, units + 1)), std::move(best.history)};
}

}  // namespace terracast
