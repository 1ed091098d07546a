#include "terracast/gp/weakened.hpp"

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

Matrix picked(MatrixView from, std::span<const std::size_t> rows, std::span<const std::size_t> columns) {
  Matrix result(rows.size(), columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t r = 0; r < rows.size(); ++r) result(r, c) = from(rows[r], columns[c]);
  }
  return result;
}

}  // namespace

Weakened::Weakened(MatrixView precision, std::span<const double> extra) : precision_(precision) {
  for (std::size_t i = 0; i < extra.size(); ++i) {
    if (extra[i] > 0) sites_.push_back(i);
  }
  if (sites_.empty()) return;
  Matrix block = picked(precision, sites_, sites_);
  for (std::size_t i = 0; i < sites_.size(); ++i) block(i, i) += 1 / extra[sites_[i]];
  auto lower = cholesky(std::move(block));
  if (!lower) throw InputError("the covariance is singular; do two sites coincide without any noise?");
  factor_ = *std::move(lower);
}

Matrix Weakened::weights(Matrix precise) const {
  if (sites_.empty()) return precise;
  const Matrix shifts = solve_factored(factor_, picked(precise, sites_, first_indices(precise.cols())));
  for (std::size_t c = 0; c < precise.cols(); ++c) {
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      add_scaled(precise.col(c), precision_.col(sites_[i]), -shifts(i, c));
    }
  }
  return precise;
}

std::vector<double> Weakened::losses(MatrixView precise, std::span<const std::size_t> columns) const {
  std::vector<double> result(columns.size());
  if (sites_.empty()) return result;
  const Matrix whitened = solve_lower(factor_, picked(precise, sites_, columns));
  for (std::size_t c = 0; c < result.size(); ++c) {
    for (const double value : whitened.col(c)) result[c] += value * value;
  }
  return result;
}

std::vector<double> Weakened::diagonal() const {
  std::vector<double> result = losses(precision_, first_indices(precision_.cols()));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = precision_(i, i) - result[i];
  return result;
}

}  // namespace terracast
