#include "block_autoregression.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "terracast/core/lanes.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

// Factors on the ridge, chosen on cutoffs of 2008-2018.
constexpr double anisotropy_penalty = 10;  // For terms that treat the two axes differently.
constexpr double coupling_penalty = 10;    // For one complex series' weight in another.

/// Adds `sign` times the contributions to the first series.
void add_contributions(Matrix& values, std::size_t parts, double sign) {
  for (std::size_t col = parts; col < values.cols(); ++col) add_scaled(values.col(col % parts), values.col(col), sign);
}

/// Row t holds the sums of the first t values.
Matrix running_sums(MatrixView values) {
  Matrix sums(values.rows() + 1, values.cols());
  for (std::size_t col = 0; col < values.cols(); ++col) {
    std::partial_sum(values.col(col).begin(), values.col(col).end(), sums.col(col).begin() + 1);
  }
  return sums;
}

TERRACAST_VECTORIZED void weighted_difference(std::span<double> out, std::span<const double> a,
                                              std::span<const double> b, std::span<const double> weights) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = weights[i] * (a[i] - b[i]);
}

/// Adds the strips of A' A that reach the lower triangle.
void add_lower_gram(Matrix& sum, MatrixView a) {
  constexpr std::size_t strip = 4;
  for (std::size_t first = 0; first < a.cols(); first += strip) {
    const std::size_t rest = a.cols() - first;
    const Matrix part = narrow_cross_product(a.col_range(first, rest), a.col_range(first, std::min(strip, rest)));
    for (std::size_t col = 0; col < part.cols(); ++col) add_scaled(sum.col(first + col).last(rest), part.col(col));
  }
}

/// The weighted cross products of [features, targets], gathered in chunks of rows that stay in cache.
Matrix weighted_gram(MatrixView values, const BlockSettings& settings) {
  constexpr std::size_t chunk_rows = 520;
  const auto edges = settings.edges;
  const std::size_t blocks = edges.size() - 1;
  const Matrix sums = running_sums(values);
  const std::vector<double> root_weights = fading_weights(values.rows(), 2 * settings.weight_memory);
  const std::size_t width = (blocks + 1) * values.cols();
  Matrix chunk(chunk_rows, width);
  Matrix gram(width, width);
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
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t i = j; i < width; ++i) gram(j, i) = gram(i, j);
  }
  return gram;
}

/// A complex block's 2 x 2 weights act as A z + B conj(z), at the penalty |A|^2 + anisotropy_penalty |B|^2. That
/// couples the two parts' equations, so the unknowns are the first part's weights followed by the second's.
void add_penalty(Matrix& normal, const Matrix& gram, std::size_t target, const BlockSettings& settings) {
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
void solve_for(std::size_t target, const Matrix& gram, const BlockSettings& settings, Matrix& weights) {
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

/// The places of two running sums, whose difference is a block's.
struct Block {
  std::size_t start;
  std::size_t end;
};

/// One day's prediction. The newest blocks come last, so that the processor can start on a day before it has finished
/// the one before.
/// @param weights  a column for each block, and whole `lanes` of rows, as `out` has.
TERRACAST_VECTORIZED void weigh_blocks(std::span<const double> sums, std::span<const Block> blocks,
                                       const Matrix& weights, std::span<double> out) {
  for (std::size_t first = 0; first < out.size(); first += lanes) {
    Lanes total{};
    for (std::size_t i = blocks.size(); i-- > 0;) {
      Lanes weight;
      std::memcpy(&weight, &weights.col(i)[first], sizeof weight);
      total += weight * (sums[blocks[i].end] - sums[blocks[i].start]);
    }
    std::memcpy(&out[first], &total, sizeof total);
  }
}

class BlockModel final : public Model {
 public:
  BlockModel(Matrix values, const BlockSettings& settings);
  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override;

 private:
  void condition(std::span<double> day, MatrixView known) const;

  BlockSettings settings_;
  Matrix weights_;     ///< Row v, column m j + u: of the sum of series column u over block j, in v. Padded with zeros.
  Matrix covariance_;  ///< Of the one-day errors, up to a factor.
};

BlockModel::BlockModel(Matrix values, const BlockSettings& settings) : settings_(settings) {
  const std::size_t width = values.cols();
  add_contributions(values, settings.parts, -1);
  const Matrix gram = weighted_gram(values, settings);
  Matrix weights(gram.rows() - width, width);
  for (std::size_t target = 0; target < width; target += settings.parts) solve_for(target, gram, settings, weights);
  weights_ = Matrix((width + lanes - 1) / lanes * lanes, weights.rows());
  weights_.place(transposed(weights), 0);

  Matrix errors(gram.rows(), width);  // As combinations of [features, targets].
  errors.place(weights, 0);
  for (std::size_t col = 0; col < width; ++col) errors(weights.rows() + col, col) = -1;
  add_contributions(errors, settings.parts, 1);
  covariance_ = cross_product(errors, product(gram, errors));
}

/// Conditions on one known value at a time.
void BlockModel::condition(std::span<double> day, MatrixView known) const {
  Matrix row(MatrixView(day.data(), 1, day.size(), 1));
  add_contributions(row, settings_.parts, 1);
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
  add_contributions(row, settings_.parts, -1);
  std::ranges::copy(row.values(), day.begin());
}

Matrix BlockModel::forecast(SeriesView history, SeriesView known_future, std::size_t steps) const {
  Matrix recent(history.last(settings_.edges.back()).values);
  add_contributions(recent, settings_.parts, -1);
  const std::size_t width = recent.cols();
  Matrix sums(width, recent.rows() + 1 + steps);  // Column t holds the sums of the first t rows.
  sums.place(transposed(running_sums(recent)), 0);
  std::vector<Block> blocks;
  for (std::size_t j = 0; j + 1 < settings_.edges.size(); ++j) {
    const auto place = [&](std::size_t edge) { return (recent.rows() - settings_.edges[edge]) * width; };
    for (std::size_t col = 0; col < width; ++col) blocks.emplace_back(place(j + 1) + col, place(j) + col);
  }
  Matrix result(steps, width);
  std::vector<double> day(weights_.rows());
  for (std::size_t step = 0; step < steps; ++step) {
    weigh_blocks(sums.values().subspan(step * width), blocks, weights_, day);
    if (step < known_future.size()) condition(std::span(day).first(width), known_future.values.row_range(step, 1));
    const std::size_t t = recent.rows() + step;
    for (std::size_t col = 0; col < width; ++col) sums(col, t + 1) = sums(col, t) + (result(step, col) = day[col]);
  }
  add_contributions(result, settings_.parts, 1);
  return result;
}

class BlockAutoregression final : public Forecaster {
 public:
  explicit BlockAutoregression(const BlockSettings& settings) : settings_(settings) {}
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<BlockModel>(Matrix(history.values), settings_);
  }

 private:
  BlockSettings settings_;
};

}  // namespace

std::unique_ptr<Forecaster> block_autoregression(const BlockSettings& settings) {
  return std::make_unique<BlockAutoregression>(settings);
}

}  // namespace terracast::eop
