// The learner of `auto`. Its constants were chosen once, on the training years of four cities.

#include <cmath>
#include <numbers>

#include "learners.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/gp/process.hpp"

namespace terracast::ozone {
namespace {

constexpr double ridge_share = 0.5;  ///< Trees cannot reach past the values they have seen; the ridge can.
constexpr double process_length = 4;
constexpr double process_noise = 0.03;
constexpr std::size_t most_sites = 3000;  ///< The latest days; the process's cost grows with their cube.

/// One column per case.
Matrix stretched(MatrixView inputs, std::span<const double> stretch) {
  Matrix points = transposed(inputs);
  for (std::size_t point = 0; point < points.cols(); ++point) multiply(points.col(point), stretch);
  return points;
}

/// Turns the dot products of one point with the sites into Matern 3/2 correlations.
void to_correlations(std::span<double> products, std::span<const double> site_squares, double point_square) {
  std::vector<double> decay(products.size());
  for (std::size_t i = 0; i < products.size(); ++i) {
    decay[i] = -std::sqrt(std::max(site_squares[i] + point_square - 2 * products[i], 0.0));
    products[i] = 1 - decay[i];
  }
  exp_in_place(decay);
  multiply(products, decay);
}

std::vector<double> squared_lengths(const Matrix& points) {
  std::vector<double> squares;
  for (std::size_t point = 0; point < points.cols(); ++point)
    squares.push_back(dot(points.col(point), points.col(point)));
  return squares;
}

/// Each input counts by the mean of its shares in the trees' root gains and in the ridge's coefficients.
std::vector<double> stretch_of(const Ridge& ridge, const BoostedTrees& trees) {
  std::vector<double> gains;
  std::vector<double> slopes;
  for (const double gain : trees.gains()) gains.push_back(std::sqrt(gain) + 1e-12);
  for (const double slope : ridge.coefficients) slopes.push_back(std::abs(slope) + 1e-12);
  scale(gains, 0.5 / sum(gains));
  add_scaled(gains, slopes, 0.5 / sum(slopes));
  for (double& share : gains) share = std::sqrt(share) * std::numbers::sqrt3 / process_length;
  return gains;
}

}  // namespace

std::vector<double> Ensemble::predict(MatrixView inputs) const {
  std::vector<double> values = trees.predict(inputs);
  const std::vector<double> line = ridge.predict(inputs);
  const std::vector<double> site_squares = squared_lengths(sites);
  // One case at a time, so that its sums are the same in any company.
  for (std::size_t row = 0; row < values.size(); ++row) {
    const Matrix point = stretched(inputs.row_range(row, 1), stretch);
    Matrix correlations = cross_product(sites, point);
    to_correlations(correlations.values(), site_squares, squared_lengths(point).front());
    values[row] = (values[row] + ridge_share * line[row] + dot(correlations.values(), weights)) / 2;
  }
  return values;
}

Ensemble fit_ensemble(MatrixView inputs, std::span<const double> targets, std::uint64_t seed) {
  Ensemble ensemble{fit_ridge(inputs, targets, {1, 3.16, 10, 31.6, 100, 316, 1000})};
  std::vector<double> rest(std::from_range, targets);
  add_scaled(rest, ensemble.ridge.predict(inputs), -ridge_share);
  ensemble.trees = BoostedTrees(inputs, rest,
                                {.trees = 400,
                                 .rate = 0.03,
                                 .leaves = 12,
                                 .rows_per_leaf = 10,
                                 .row_share = 0.7,
                                 .column_share = 0.3,
                                 .bins = 63,
                                 .random_thresholds = true,
                                 .seed = seed});
  ensemble.stretch = stretch_of(ensemble.ridge, ensemble.trees);

  const std::size_t count = std::min(targets.size(), most_sites);
  ensemble.sites = stretched(inputs.last_rows(count), ensemble.stretch);
  const std::vector<double> squares = squared_lengths(ensemble.sites);
  Matrix covariance = cross_product(ensemble.sites, ensemble.sites);
  for (std::size_t site = 0; site < count; ++site) {
    to_correlations(covariance.col(site).subspan(site), std::span(squares).subspan(site), squares[site]);
    covariance(site, site) = 1 + process_noise;
  }
  ensemble.weights.assign_range(Posterior(std::move(covariance), MatrixView(targets.last(count))).weights().values());
  return ensemble;
}

}  // namespace terracast::ozone
