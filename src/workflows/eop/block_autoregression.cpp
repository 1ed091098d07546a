#include "block_autoregression.hpp"

#include <array>
#include <numeric>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

// Block j holds the values from edges[j] + 1 to edges[j + 1] days before the one to predict.
constexpr std::array<std::size_t, 16> edges{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128, 256, 512};
constexpr std::size_t blocks = edges.size() - 1;
constexpr std::size_t features = 2 * blocks;

// Chosen on cutoffs of 2008-2018.
constexpr double weight_memory = 2500;  // Days.
constexpr double ridge = 0.0005;        // Of a feature's mean square, at a lag of 8 days; it grows as the lag squared.
constexpr double anisotropy_penalty = 10;

/// Row t holds the sums of the first t values. `extra` rows are left for values yet to come.
Matrix running_sums(MatrixView values, std::size_t extra = 0) {
  Matrix sums(values.rows() + 1 + extra, 2);
  for (std::size_t part = 0; part < 2; ++part) {
    std::partial_sum(values.col(part).begin(), values.col(part).end(), sums.col(part).begin() + 1);
  }
  return sums;
}

TERRACAST_VECTORIZED void weighted_difference(std::span<double> out, std::span<const double> a,
                                              std::span<const double> b, std::span<const double> weights) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = weights[i] * (a[i] - b[i]);
}

/// The weighted cross products of [features, targets], gathered in chunks of rows that stay in cache.
Matrix weighted_gram(MatrixView values) {
  constexpr std::size_t chunk_rows = 128;
  const Matrix sums = running_sums(values);
  const std::vector<double> root_weights = fading_weights(values.rows(), 2 * weight_memory);
  Matrix gram(features + 2, features + 2);
  Matrix chunk(chunk_rows, features + 2);
  for (std::size_t t = edges.back(); t < values.rows(); t += chunk_rows) {
    const std::size_t count = std::min(chunk_rows, values.rows() - t);
    for (std::size_t col = 0; col < chunk.cols(); ++col) {
      const std::size_t block = col / 2;
      const std::size_t end = block < blocks ? t - edges[block] : t + 1;
      const std::size_t start = block < blocks ? t - edges[block + 1] : t;
      weighted_difference(chunk.col(col).first(count), sums.col(col % 2).subspan(end), sums.col(col % 2).subspan(start),
                          std::span(root_weights).subspan(t));
    }
    add_gram(gram, chunk.view().row_range(0, count));
  }
  return gram;
}

/// A block's 2 x 2 weights act as A z + B conj(z), at the penalty |A|^2 + anisotropy_penalty |B|^2. That couples the
/// two parts' equations, so the unknowns are the first part's weights followed by the second's.
void add_penalty(Matrix& normal, const Matrix& gram) {
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t re = 2 * block;
    const std::size_t im = re + 1;
    const double lag = static_cast<double>(edges[block + 1]) / 8;
    const double penalty = ridge * lag * lag * (gram(re, re) + gram(im, im)) / 4;
    for (const std::size_t i : {re, im, features + re, features + im}) {
      normal(i, i) += penalty * (1 + anisotropy_penalty);
    }
    normal(features + im, re) += penalty * (1 - anisotropy_penalty);
    normal(features + re, im) += penalty * (anisotropy_penalty - 1);
  }
}

}  // namespace

BlockAutoregression::BlockAutoregression(MatrixView values) : weights_(features, 2) {
  const Matrix gram = weighted_gram(values);
  Matrix normal(2 * features, 2 * features);
  Matrix right_side(2 * features, 1);
  for (std::size_t part = 0; part < 2; ++part) {
    normal.place(gram.view().row_range(0, features).col_range(0, features), part * features, part * features);
    right_side.place(gram.view().row_range(0, features).col_range(features + part, 1), part * features);
  }
  add_penalty(normal, gram);
  // Only a series of zeros has no factor, and zero weights are right for it.
  if (const auto lower = cholesky(std::move(normal))) {
    std::ranges::copy(solve_factored(*lower, std::move(right_side)).values(), weights_.data());
  }
}

Matrix BlockAutoregression::extend(MatrixView recent, std::size_t steps) const {
  Matrix sums = running_sums(recent, steps);
  Matrix result(steps, 2);
  std::array<double, features> block_sums{};
  for (std::size_t step = 0; step < steps; ++step) {
    const std::size_t t = recent.rows() + step;
    for (std::size_t i = 0; i < features; ++i) {
      block_sums[i] = sums(t - edges[i / 2], i % 2) - sums(t - edges[i / 2 + 1], i % 2);
    }
    for (std::size_t part = 0; part < 2; ++part) {
      result(step, part) = dot(block_sums, weights_.col(part));
      sums(t + 1, part) = sums(t, part) + result(step, part);
    }
  }
  return result;
}

}  // namespace terracast::eop
