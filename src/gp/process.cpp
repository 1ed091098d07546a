#include "terracast/gp/process.hpp"

#include <algorithm>
#include <cmath>

#include "singular.hpp"
#include "symmetric_inverse.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/gp/weakened.hpp"

namespace terracast {
namespace {

constexpr double impossible = 1e100;  // A finite value, from which a line search can back off.

/// What realisations with absent sites change, against as many whole ones.
struct Gaps {
  Matrix lost_precision;
  double log_determinant = 0;
};

/// Corrects each column of alpha = Q y for the sites that its realisation lacks. All share the one inverse Q.
Gaps allow_for_gaps(const Matrix& precision, const Matrix& targets, Matrix& alpha) {
  Gaps gaps;
  Matrix blocks(precision.rows(), precision.cols());
  std::vector<double> extra(targets.rows());
  for (std::size_t c = 0; c < targets.cols(); ++c) {
    std::ranges::transform(targets.col(c), extra.begin(),
                           [](double y) { return std::isnan(y) ? std::numeric_limits<double>::infinity() : 0; });
    const Weakened weakened(precision, extra);
    const std::vector<std::size_t>& absent = weakened.sites();
    if (absent.empty()) continue;
    alpha.place(weakened.weights(Matrix(alpha.view().col_range(c, 1))), 0, c);
    const Matrix block = inverse_from_factor(weakened.factor());
    for (std::size_t j = 0; j < absent.size(); ++j) {
      gaps.log_determinant += 2 * std::log(weakened.factor()(j, j));
      for (std::size_t i = 0; i < absent.size(); ++i) blocks(absent[i], absent[j]) += block(i, j);
    }
  }
  std::vector<std::size_t> gappy = first_indices(precision.rows());
  std::erase_if(gappy, [&](std::size_t site) { return blocks(site, site) == 0; });
  const Matrix rows = picked(precision, gappy, first_indices(precision.cols()));
  gaps.lost_precision = cross_product(rows, product(picked(blocks, gappy, gappy), rows));
  return gaps;
}

}  // namespace

std::vector<double> Observed::noise_variances(Parameters theta) const {
  std::vector<double> variances(sites.rows());
  for (const Noise& term : noise) add_scaled(variances, term.factors, std::exp(2 * theta[term.log_scale]));
  return variances;
}

Covariance Observed::covariance(Parameters theta, bool differentiate) const {
  Covariance result = differentiate ? kernel.covariance(theta, sites, sites, true)
                                    : Covariance{covariances(kernel, theta, sites, sites), {}};
  add_noise(result.values, noise_variances(theta));
  return result;
}

double negative_log_likelihood(const Observed& data, Parameters theta, std::span<double> gradient) {
  Covariance covariance = data.covariance(theta, true);
  auto inverse = invert_covariance(std::move(covariance.values));
  if (!inverse) return impossible;
  const auto realisations = static_cast<double>(data.targets.cols());
  Matrix targets = data.targets;
  std::ranges::replace_if(targets.values(), [](double value) { return std::isnan(value); }, 0.0);
  Matrix alpha = product(inverse->matrix, targets);
  const Gaps gaps = has_missing(data.targets.values()) ? allow_for_gaps(inverse->matrix, data.targets, alpha) : Gaps{};

  // The derivative by K is half the sum, over realisations, of their own K^-1 - alpha alpha'.
  Matrix by_covariance = std::move(inverse->matrix);
  scale(by_covariance.values(), realisations / 2);
  if (gaps.lost_precision.rows() > 0) add_scaled(by_covariance.values(), gaps.lost_precision.values(), -0.5);
  add_product(by_covariance, alpha, transposed(alpha), -0.5);
  for (const Noise& term : data.noise) {
    double trace = 0;
    for (std::size_t i = 0; i < term.factors.size(); ++i) trace += by_covariance(i, i) * term.factors[i];
    gradient[term.log_scale] += 2 * std::exp(2 * theta[term.log_scale]) * trace;
  }
  if (covariance.add_gradient) covariance.add_gradient(std::move(by_covariance), gradient);
  return (dot(alpha.values(), targets.values()) + realisations * inverse->log_determinant + gaps.log_determinant) / 2;
}

std::vector<double> fit_parameters(std::span<const Observed> data, std::span<const Prior> priors,
                                   std::vector<double> start, const DescentOptions& options) {
  std::vector<double> lower;
  std::vector<double> upper;
  for (const Prior& prior : priors) {
    lower.push_back(prior.lower);
    upper.push_back(prior.upper);
    if (start.size() < lower.size()) start.push_back(prior.mean);
  }
  const auto objective = [&](Parameters theta, std::span<double> gradient) {
    double value = 0;
    for (std::size_t i = 0; i < priors.size(); ++i) {
      const double z = (theta[i] - priors[i].mean) / priors[i].deviation;
      value += z * z / 2;
      gradient[i] = z / priors[i].deviation;
    }
    for (const Observed& observed : data) value += negative_log_likelihood(observed, theta, gradient);
    return value;
  };
  return minimize_lbfgs(objective, std::move(start), lower, upper, options);
}

Posterior::Posterior(Matrix covariance, MatrixView targets)
    : lower_(unless_singular(cholesky(std::move(covariance)))), weights_(solve_factored(lower_, Matrix(targets))) {}

Matrix Posterior::mean(MatrixView cross) const { return cross_product(cross, weights_); }

Matrix Posterior::whitened(Matrix cross) const { return solve_lower(lower_, std::move(cross)); }

std::vector<double> Posterior::explained(MatrixView cross) const {
  constexpr std::size_t at_once = 256;  // Bounds the copy that is solved in place.
  std::vector<double> result;
  for (std::size_t first = 0; first < cross.cols(); first += at_once) {
    const Matrix white = whitened(Matrix(cross.col_range(first, std::min(at_once, cross.cols() - first))));
    for (std::size_t c = 0; c < white.cols(); ++c) result.push_back(dot(white.col(c), white.col(c)));
  }
  return result;
}

Matrix Posterior::precision() const { return inverse_from_factor(lower_); }

}  // namespace terracast
