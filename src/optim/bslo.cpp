#include <algorithm>
#include <cmath>
#include <numbers>

#include "search.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

constexpr std::size_t patience = 20;  // Iterations without progress before the best agents are redrawn.

/// The moves of one iteration, at progress q from 0 to 1.
class Leeches {
 public:
  Leeches(double q, std::size_t agents, std::span<const double> best, Random& random)
      : q_(q),
        agents_(static_cast<double>(agents)),
        best_(best),
        random_(&random),
        s_(8 - (random.uniform() < 0.5 ? 1 : 7) * (1 - q * q)),
        beta_(1.5 + std::pow(q, 4) - 0.5 * std::pow(q, 6)),
        sigma_(std::pow(std::tgamma(1 + beta_) * std::sin(std::numbers::pi * beta_ / 2) /
                            (std::tgamma((1 + beta_) / 2) * beta_ * std::exp2((beta_ - 1) / 2)),
                        1 / beta_)) {}

  void home_in(std::span<double> x) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double levy = levy_step();
      const double p = s_ * (1 - q_) * random_->uniform(-1, 1);
      const double r = random_->uniform(-1, 1);
      const double kappa =
          static_cast<double>(1 + random_->index(static_cast<std::size_t>(agents_ * (1 + q_)))) / agents_;
      const bool own = random_->uniform() < 0.97;
      const double z = own ? x[j] : x[random_->index(x.size())];
      const double reach = (std::abs(best_[j]) > std::abs(x[j]) ? -p : p) * std::abs(best_[j] - z);
      if (std::abs(p) >= 1) {
        x[j] += 0.001 * (1 - q_) * levy * z + reach * (own ? r * (1 - kappa) : 1 - r * r * kappa);
      } else {
        x[j] = best_[j] * (1 + (q_ < 0.1 ? 1e-3 : 1e-5) * (1 - q_) * levy) + reach * (1 - r * kappa);
      }
    }
  }

  void wander(std::span<double> x, bool box_is_positive) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double levy = levy_step();
      const double z = random_->uniform() < 0.5 ? x[j] : best_[j];
      x[j] = q_ * (box_is_positive ? std::abs(levy) : levy) * z * std::abs(best_[j] - x[j]);
    }
  }

 private:
  /// Mantegna's algorithm.
  double levy_step() {
    const double numerator = 0.5 * sigma_ * random_->normal();
    return numerator / std::pow(std::abs(random_->normal()), 1 / beta_);
  }

  double q_;
  double agents_;
  std::span<const double> best_;
  Random* random_;
  double s_;
  double beta_;
  double sigma_;
};

}  // namespace

Optimum Bslo::minimize(const Problem& problem, const SearchOptions& options) const {
  Search search(problem, options, Search::Ties::replace);
  Random random(options.seed);
  Matrix agents = search.scatter(random);
  std::vector<double> values = search.evaluate(agents);
  const bool box_is_positive = std::ranges::min(problem.lower) >= 0;

  while (search.next_iteration()) {
    const Optimum& best = search.best();
    const std::size_t t = best.history.size() - 1;
    const bool stalled = t > patience && best.history[t] == best.history[t - patience];
    const double q = static_cast<double>(t) / search.planned_iterations(1);
    const auto directed = static_cast<std::size_t>((0.8 + 0.2 * q * q) * static_cast<double>(agents.cols()));
    Leeches leeches(q, agents.cols(), best.point, random);
    for (std::size_t i = 0; i < agents.cols(); ++i) {
      if (stalled && values[i] == best.value) search.redraw(agents.col(i), random);
      if (i < directed) {
        leeches.home_in(agents.col(i));
      } else {
        leeches.wander(agents.col(i), box_is_positive);
      }
      search.clip(agents.col(i));
    }
    values = search.evaluate(agents);
  }
  return search.best();
}

}  // namespace terracast
