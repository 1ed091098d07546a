#include "terracast/gp/weakened.hpp"

#include "singular.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

/// The squared length of each column of L^-1 B.
std::vector<double> whitened_squares(const Matrix& lower, Matrix b) {
  std::vector<double> result(b.cols());
  if (b.rows() == 0) return result;
  const Matrix whitened = solve_lower(lower, std::move(b));
  for (std::size_t c = 0; c < result.size(); ++c) {
    for (const double value : whitened.col(c)) result[c] += value * value;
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
  factor_ = unless_singular(cholesky(std::move(block)));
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
  return whitened_squares(factor_, picked(precise, sites_, columns));
}

std::vector<double> Weakened::diagonal() const {
  std::vector<double> result = losses(precision_, first_indices(precision_.cols()));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = precision_(i, i) - result[i];
  return result;
}

std::vector<double> Losses::of(const Weakened& epoch, std::span<const std::size_t> columns) {
  std::vector<std::size_t> unseen = epoch.sites();
  std::erase_if(unseen, [&](std::size_t site) { return !rows_[site].empty(); });
  if (!unseen.empty()) {
    const Matrix found = cross_product(cross_, picked(precision_, first_indices(precision_.rows()), unseen));
    for (std::size_t i = 0; i < unseen.size(); ++i) rows_[unseen[i]].assign_range(found.col(i));
  }
  Matrix weak(epoch.sites().size(), columns.size());
  for (std::size_t r = 0; r < weak.rows(); ++r) {
    for (std::size_t c = 0; c < weak.cols(); ++c) weak(r, c) = rows_[epoch.sites()[r]][columns[c]];
  }
  return whitened_squares(epoch.factor(), std::move(weak));
}

}  // namespace terracast
