#pragma once

#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/core/recent.hpp"

/// Learners that take one case at a time.
namespace terracast {

/// Ridge regression without an intercept. Inputs need no scaling, and are held to the range seen so far, so that it
/// never extrapolates. A case costs a few times inputs^2 operations: the coefficients follow the normal equations by
/// Gauss-Seidel sweeps.
class OnlineRidge {
 public:
  struct Options {
    double penalty = 0.03;  ///< On inputs of unit root mean square, against the mean squared error.
    double memory = 1e9;    ///< In cases.
    double huber = 1;       ///< Errors beyond this many root-mean-square targets count linearly.
  };

  OnlineRidge(std::size_t inputs, Options options);

  void learn(std::span<const double> inputs, double target);
  [[nodiscard]] double predict(std::span<const double> inputs) const;

 private:
  Options options_;
  Matrix gram_;
  std::vector<double> moments_;
  std::vector<double> energy_;
  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<double> coefficients_;
  RunningMean target_square_;
  double count_ = 0;
};

/// The factor by which a term would best have been multiplied, lately.
class Gain {
 public:
  explicit Gain(double memory) : agreement_(memory), energy_(memory) {}

  void learn(double term, double outcome) {
    agreement_.add(term * outcome);
    energy_.add(term * term);
  }
  /// @param prior  the mean square of imagined terms that were right as they stood.
  [[nodiscard]] double operator()(double most, double prior = 0) const {
    return std::clamp((agreement_() + prior + 1e-18) / (energy_() + prior + 1e-18), 0.0, most);
  }

 private:
  RunningMean agreement_;
  RunningMean energy_;
};

/// A weighted mean of several forecasts. Each weight is the inverse sixth power of that expert's recent error, in the
/// 1.5-norm, so the best dominate and a failing one fades within its memory.
class ExpertBlend {
 public:
  /// @param memory  in cases.
  ExpertBlend(std::size_t experts, double memory) : losses_(experts, RunningMean(memory)) {}

  void learn(std::span<const double> forecasts, double outcome);
  /// Until it has learnt a case, the first expert's forecast.
  [[nodiscard]] double combine(std::span<const double> forecasts) const;

 private:
  std::vector<RunningMean> losses_;
};

}  // namespace terracast
