#include "terracast/gp/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "singular.hpp"
#include "symmetric_inverse.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

/// Adds each site's expected squared error, over its noise variance.
void add_expected_squares(std::span<double> squares, Matrix signal, std::span<const double> noise, MatrixView targets) {
  add_noise(signal, noise);
  const Matrix precision = unless_singular(invert_covariance(std::move(signal))).matrix;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const double alpha = dot(precision.col(i), targets.col(0));
    squares[i] += std::max(0.0, 1 + noise[i] * (alpha * alpha - precision(i, i)));
  }
}

}  // namespace

Reweighted reweight(std::span<const Observed> data, Parameters theta, std::vector<double> inflation,
                    double degrees_of_freedom, int steps) {
  std::vector<Matrix> signals;
  std::vector<std::vector<double>> plain_noise;
  for (const Observed& process : data) {
    signals.push_back(covariances(process.kernel, theta, process.sites, process.sites));
    std::vector<double>& noise = plain_noise.emplace_back(process.noise_variances(theta));
    std::ranges::transform(noise, inflation, noise.begin(), std::divides{});
  }
  std::vector<double> squares;
  for (int step = 0; step < steps; ++step) {
    squares.assign(inflation.size(), 0);
    for (std::size_t k = 0; k < data.size(); ++k) {
      std::vector<double> noise = plain_noise[k];
      multiply(noise, inflation);
      add_expected_squares(squares, signals[k], noise, data[k].targets);
    }
    multiply(squares, inflation);
    for (std::size_t i = 0; i < squares.size(); ++i) {
      inflation[i] = (degrees_of_freedom + squares[i]) / (degrees_of_freedom + static_cast<double>(data.size()));
    }
  }
  for (double& square : squares) square = std::sqrt(square);
  return {std::move(inflation), std::move(squares)};
}

Screened screen_sites(MatrixView precision, const Matrix& values, std::vector<double> extra, double limit) {
  constexpr double prior_count = 10;  // Sites' worth of belief that the roughness is 1.
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Matrix precise = product(precision, values);
  std::vector<std::size_t> dropped;
  for (int round = 0;; ++round) {
    Screened solved{Weakened(precision, extra), {}};
    solved.weights = solved.inverse.weights(precise);
    const auto present =
        static_cast<double>(std::ranges::count_if(extra, [](double noise) { return noise < infinity; }));
    solved.roughness = (prior_count + dot(values.values(), solved.weights.values())) / (prior_count + present);
    std::vector<double> scores = round < 3 ? solved.inverse.diagonal() : std::vector(extra.size(), infinity);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = extra[i] < infinity ? std::abs(solved.weights(i, 0)) / std::sqrt(solved.roughness * scores[i]) : 0;
    }
    const double cut = std::max(limit, std::ranges::max(scores) / 2);
    const std::size_t before = dropped.size();
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (scores[i] < cut) continue;
      extra[i] = infinity;
      dropped.push_back(i);
    }
    if (dropped.size() > before) continue;
    solved.dropped = std::move(dropped);
    return solved;
  }
}

}  // namespace terracast
