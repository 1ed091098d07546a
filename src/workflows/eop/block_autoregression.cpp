#include "block_autoregression.hpp"

#include <cmath>
#include <numeric>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

using Settings = BlockAutoregression::Settings;

// Factors on the ridge, chosen on cutoffs of 2008-2018.
constexpr double anisotropy_penalty = 10;  // For terms that treat the two axes differently.
constexpr double coupling_penalty = 10;    // For one complex series' weight in another.

/// Adds `sign` times the contributions to the first series.
void add_contributions(Matrix& values, std::size_t parts, double sign) {
  for (std::size_t col = parts; col < values.cols(); ++col) add_scaled(values.col(col % parts), values.col(col), sign);
}

/// Row t holds the sums of the first t values. `extra` rows are left for values yet to come.
Matrix running_sums(MatrixView values, std::size_t extra = 0) {
  Matrix sums(values.rows() + 1 + extra, values.cols());
  for (std::size_t col = 0; col < values.cols(); ++col) {
    std::partial_sum(values.col(col).begin(), values.col(col).end(), sums.col(col).begin() + 1);
  }
  return sums;
}

TERRACAST_VECTORIZED void weighted_difference(std::span<double> out, std::span<const double> a,
                                              std::span<const double> b, std::span<const double> weights) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = weights[i] * (a[i] - b[i]);
}

constexpr std::size_t tile = 3;

/// Adds the tiles of A' A that reach the lower triangle. For so few columns BLAS is three times slower, as it repacks A
/// and computes both triangles. A has a multiple of `tile` columns.
TERRACAST_VECTORIZED void add_lower_gram(Matrix& sum, MatrixView a) {
  for (std::size_t j = 0; j < a.cols(); j += tile) {
    for (std::size_t i = j; i < a.cols(); i += tile) {
      const MatrixView u = a.col_range(i, tile);
      const MatrixView v = a.col_range(j, tile);
      // NOLINTNEXTLINE(readability-isolate-declaration): scalars, so that they stay in registers
      double s00 = 0, s10 = 0, s20 = 0, s01 = 0, s11 = 0, s21 = 0, s02 = 0, s12 = 0, s22 = 0;
#pragma omp simd reduction(+ : s00, s10, s20, s01, s11, s21, s02, s12, s22)
      for (std::size_t t = 0; t < a.rows(); ++t) {
        s00 += u(t, 0) * v(t, 0), s10 += u(t, 1) * v(t, 0), s20 += u(t, 2) * v(t, 0);
        s01 += u(t, 0) * v(t, 1), s11 += u(t, 1) * v(t, 1), s21 += u(t, 2) * v(t, 1);
        s02 += u(t, 0) * v(t, 2), s12 += u(t, 1) * v(t, 2), s22 += u(t, 2) * v(t, 2);
      }
      for (std::size_t k = 0; const double value : {s00, s10, s20, s01, s11, s21, s02, s12, s22}) {
        sum(i + k % tile, j + k / tile) += value;
        ++k;
      }
    }
  }
}

/// The weighted cross products of [features, targets], gathered in chunks of rows that stay in cache.
Matrix weighted_gram(MatrixView values, const Settings& settings) {
  constexpr std::size_t chunk_rows = 520;
  const auto edges = settings.edges;
  const std::size_t blocks = edges.size() - 1;
  const Matrix sums = running_sums(values);
  const std::vector<double> root_weights = fading_weights(values.rows(), 2 * settings.weight_memory);
  const std::size_t width = (blocks + 1) * values.cols();
  Matrix chunk(chunk_rows, (width + tile - 1) / tile * tile);
  Matrix gram(chunk.cols(), chunk.cols());
  for (std::size_t t = edges.back(); t < values.rows(); t += chunk_rows) {
    const std::size_t count = std::min(chunk_rows, values.rows() - t);
    for (std::size_t col = 0; col < width; ++col) {
      const std::size_t block = col / values.cols();
      const auto column = sums.col(col % values.cols());
      const std::size_t end = block < blocks ? t - edges[block] : t + 1;
      const std::size_t start = block < blocks ? t - edges[block + 1] : t;
      weighted_difference(chunk.col(col).first(count), column.subspan(end), column.subspan(start),
                          std::span(root_weights).subspan(t));
    }
    add_lower_gram(gram, chunk.view().row_range(0, count));
  }
  Matrix whole(width, width);
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t i = j; i < width; ++i) whole(i, j) = whole(j, i) = gram(i, j);
  }
  return whole;
}

/// A complex block's 2 x 2 weights act as A z + B conj(z), at the penalty |A|^2 + anisotropy_penalty |B|^2. That
/// couples the two parts' equations, so the unknowns are the first part's weights followed by the second's.
void add_penalty(Matrix& normal, const Matrix& gram, std::size_t target, const Settings& settings) {
  const std::size_t features = normal.rows() / settings.parts;
  const std::size_t width = gram.cols() - features;
  for (std::size_t re = 0; re < features; re += settings.parts) {
    const double lag = static_cast<double>(settings.edges[re / width + 1]) / 8;
    const double ridge = settings.ridge * lag * lag;
    if (settings.parts == 1) {
      normal(re, re) += ridge * gram(re, re);
      continue;
    }
    const std::size_t im = re + 1;
    const double penalty = ridge * (re % width == target ? 1 : coupling_penalty) * (gram(re, re) + gram(im, im)) / 4;
    for (const std::size_t i : {re, im, features + re, features + im})
      normal(i, i) += penalty * (1 + anisotropy_penalty);
    normal(features + im, re) += penalty * (1 - anisotropy_penalty);
    normal(features + re, im) += penalty * (anisotropy_penalty - 1);
  }
}

/// The weights of the series that starts at column `target`.
void solve_for(std::size_t target, const Matrix& gram, const Settings& settings, Matrix& weights) {
  const std::size_t features = weights.rows();
  const MatrixView of_features = gram.view().row_range(0, features);
  Matrix normal(settings.parts * features, settings.parts * features);
  Matrix right_side(normal.rows(), 1);
  for (std::size_t part = 0; part < settings.parts; ++part) {
    normal.place(of_features.col_range(0, features), part * features, part * features);
    right_side.place(of_features.col_range(features + target + part, 1), part * features);
  }
  add_penalty(normal, gram, target, settings);
  for (std::size_t i = 0; i < normal.rows(); ++i) {
    if (normal(i, i) == 0) normal(i, i) = 1;  // A series of zeros gets zero weights.
  }
  if (const auto lower = cholesky(std::move(normal))) {
    std::ranges::copy(solve_factored(*lower, std::move(right_side)).values(), weights.col(target).begin());
  }
}

}  // namespace

BlockAutoregression::BlockAutoregression(Matrix values, const Settings& settings)
    : settings_(settings), weights_((settings.edges.size() - 1) * values.cols(), values.cols()) {
  add_contributions(values, settings.parts, -1);
  const Matrix gram = weighted_gram(values, settings);
  for (std::size_t target = 0; target < values.cols(); target += settings.parts)
    solve_for(target, gram, settings, weights_);

  Matrix errors(gram.rows(), values.cols());  // As combinations of [features, targets].
  errors.place(weights_, 0);
  for (std::size_t col = 0; col < errors.cols(); ++col) errors(weights_.rows() + col, col) = -1;
  add_contributions(errors, settings.parts, 1);
  covariance_ = cross_product(errors, product(gram, errors));
}

/// Conditions on one known value at a time.
void BlockAutoregression::condition(Matrix& row, MatrixView known) const {
  Matrix covariance = covariance_;
  for (std::size_t k = 0; k < row.cols(); ++k) {
    if (std::isnan(known(0, k))) continue;
    const Matrix with_known(covariance.view().col_range(k, 1));
    if (const double variance = covariance(k, k); variance > 1e-9 * covariance_(k, k)) {
      add_scaled(row.values(), with_known.values(), (known(0, k) - row(0, k)) / variance);
      add_product(covariance, with_known, transposed(with_known), -1 / variance);
    }
    row(0, k) = known(0, k);
  }
}

Matrix BlockAutoregression::extend(Matrix recent, MatrixView known, std::size_t steps) const {
  const std::size_t width = recent.cols();
  add_contributions(recent, settings_.parts, -1);
  Matrix sums = running_sums(recent, steps);
  Matrix result(steps, width);
  Matrix row(1, width);
  std::vector<double> block_sums(weights_.rows());
  for (std::size_t step = 0; step < steps; ++step) {
    const std::size_t t = recent.rows() + step;
    for (std::size_t block = 0; block + 1 < settings_.edges.size(); ++block) {
      for (std::size_t col = 0; col < width; ++col) {
        block_sums[block * width + col] =
            sums(t - settings_.edges[block], col) - sums(t - settings_.edges[block + 1], col);
      }
    }
    for (std::size_t col = 0; col < width; ++col) row(0, col) = dot(block_sums, weights_.col(col));
    if (step < known.rows()) {
      add_contributions(row, settings_.parts, 1);
      condition(row, known.row_range(step, 1));
      add_contributions(row, settings_.parts, -1);
    }
    for (std::size_t col = 0; col < width; ++col) sums(t + 1, col) = sums(t, col) + (result(step, col) = row(0, col));
  }
  add_contributions(result, settings_.parts, 1);
  return result;
}

}  // namespace terracast::eop
