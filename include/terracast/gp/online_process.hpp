#pragma once

#include <optional>
#include <span>
#include <vector>

#include "terracast/gp/process.hpp"

namespace terracast {

/// What came of a run of predictions, and when each outcome became known.
struct Outcomes {
  std::span<const double> values;      ///< One per prediction; missing if it never came.
  std::span<const std::size_t> known;  ///< Prediction i may use the first known[i] values, a rising count of at most i.
};

/// A zero-mean process of unit variance and unit lengths that goes on learning as it predicts. Each prediction equals
/// that of a process conditioned anew on all that is known by then, but the whole run costs one factorisation.
/// It is immutable, so threads may share it.
class OnlineProcess {
 public:
  /// After this many predictions it starts again from the sites alone, which bounds its time and memory.
  static constexpr std::size_t longest_run = 2000;

  OnlineProcess() = default;
  /// @param sites  one row per site.
  /// @param noise  the variance of an observation about the process.
  /// @throws InputError if the covariance is not positive definite.
  OnlineProcess(Shape shape, Matrix sites, double noise, std::span<const double> targets, int threads);
  /// From the weights() of an earlier one. It factorises only when it has outcomes to learn from.
  [[nodiscard]] static OnlineProcess with_weights(Shape shape, Matrix sites, double noise, std::vector<double> weights);

  [[nodiscard]] const Matrix& sites() const { return sites_; }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

  /// The mean at each point, given as one row per point. Empty outcomes teach it nothing.
  [[nodiscard]] std::vector<double> predict(MatrixView points, const Outcomes& outcomes, int threads) const;

 private:
  [[nodiscard]] Posterior conditioned(std::span<const double> targets, int threads) const;
  [[nodiscard]] std::vector<double> predict_run(MatrixView points, const Outcomes& outcomes, int threads) const;

  Shape shape_ = Shape::matern32;
  Matrix sites_;
  double noise_ = 0;
  std::optional<Posterior> posterior_;
  std::vector<double> weights_;
};

}  // namespace terracast
