#pragma once

#include <limits>
#include <vector>

#include "terracast/gp/kernel.hpp"
#include "terracast/optim/lbfgs.hpp"

/// Zero-mean Gaussian processes: likelihood, fitting and prediction (Rasmussen and Williams 2006, chapters 2 and 5).
namespace terracast {

/// Independent noise with variance exp(2 log_scale) factors[i] at site i.
struct Noise {
  std::size_t log_scale = 0;
  std::vector<double> factors;
};

/// Observations of one process.
struct Observed {
  Kernel kernel;
  Matrix sites;    ///< One row per site.
  Matrix targets;  ///< One row per site; each column is an independent realisation, and may have gaps.
  std::vector<Noise> noise;

  [[nodiscard]] std::vector<double> noise_variances(Parameters theta) const;
  /// Kernel plus noise.
  [[nodiscard]] Covariance covariance(Parameters theta, bool differentiate = false) const;
};

/// The negative log marginal likelihood, without its constant. Its derivatives are added to `gradient`.
[[nodiscard]] double negative_log_likelihood(const Observed& data, Parameters theta, std::span<double> gradient);

/// A normal prior on one parameter, cut to [lower, upper].
struct Prior {
  double mean = 0;
  double deviation = std::numeric_limits<double>::infinity();
  double lower = mean - 4 * deviation;
  double upper = mean + 4 * deviation;
};

/// The most probable parameters, given independent sets of observations. An empty `start` is the priors' means.
[[nodiscard]] std::vector<double> fit_parameters(std::span<const Observed> data, std::span<const Prior> priors,
                                                 std::vector<double> start = {}, const DescentOptions& options = {});

/// A posterior variance takes the parameters as known. When they were fitted to few values, it is too small by about
/// this factor: Akaike's (1970) final prediction error, to first order.
[[nodiscard]] inline double optimism(std::size_t parameters, std::size_t values) {
  return 1 + 2 * static_cast<double>(parameters) / static_cast<double>(values);
}

/// A process conditioned on its observations. It is immutable, so threads may share it.
/// `cross` is always the covariance of the sites (rows) with the quantities to predict (columns).
class Posterior {
 public:
  Posterior() = default;
  /// @throws InputError if the covariance is not positive definite.
  Posterior(Matrix covariance, MatrixView targets);

  /// K^-1 y.
  [[nodiscard]] const Matrix& weights() const { return weights_; }
  /// One row per quantity, one column per realisation.
  [[nodiscard]] Matrix mean(MatrixView cross) const;
  /// L^-1 cross. The dot product of two of its columns is the covariance that the observations explain.
  [[nodiscard]] Matrix whitened(Matrix cross) const;
  /// For each quantity, the variance that the observations explain.
  [[nodiscard]] std::vector<double> explained(MatrixView cross) const;
  /// K^-1.
  [[nodiscard]] Matrix precision() const;

 private:
  Matrix lower_;
  Matrix weights_;
};

}  // namespace terracast
