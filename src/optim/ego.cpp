#include <cmath>
#include <numbers>

#include "search.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {

Optimum Ego::minimize(const Problem& problem, const SearchOptions& options) const {
  Search search(problem, options);
  Random random(options.seed);
  Matrix agents = search.scatter(random);
  std::ignore = search.evaluate(agents);

  while (search.next_iteration()) {
    const double progress = static_cast<double>(search.best().history.size()) / search.planned_iterations(2);
    const double a = 2 - 2 * progress;
    for (std::size_t i = 0; i < agents.cols(); ++i) {
      const std::span<double> x = agents.col(i);
      const double r1 = random.uniform();
      const double r2 = random.uniform();
      const double r3 = (a - 2) * r1 + 2;
      const double c1 = 2 * a * r1 - a;
      const double c2 = 2 * r2;

      const std::span<const double> z = agents.col(random.index(agents.cols()));
      for (std::size_t j = 0; j < x.size(); ++j) x[j] = z[j] + c1 * std::abs(x[j] - c2 * z[j]);
      search.clip(x);
      std::ignore = search.evaluate_one(x);

      const std::span<const double> best = search.best().point;
      const std::span<const double> prey = random.uniform() < progress ? best : agents.col(random.index(agents.cols()));
      const double spiral = std::exp(a * r2 * r3) * std::sin(2 * std::numbers::pi * r3) * c1;
      const double weight = random.uniform() < 0.5 ? 0.8 : 0.2;
      for (std::size_t j = 0; j < x.size(); ++j) {
        const double eel = c2 * prey[j] + spiral * std::abs(c2 * prey[j] - x[j]);
        const double grouper = best[j] + c1 * std::abs(best[j] - x[j]);
        x[j] = std::lerp(grouper, eel, weight) / 2;  // The halving is as published; it collapses on the origin.
      }
      search.clip(x);
      std::ignore = search.evaluate_one(x);
    }
  }
  return search.best();
}

}  // namespace terracast
