#include "terracast/optim/pso.hpp"

#include <algorithm>

#include "search.hpp"

namespace terracast {

Optimum Pso::minimize(const Problem& problem, const SearchOptions& options) const {
  Search search(problem, options);
  Random random(options.seed);
  Matrix position = search.scatter(random);
  Matrix velocity(position.rows(), position.cols());
  Matrix own_best = position;
  std::vector<double> own_value = search.evaluate(position);

  while (search.next_iteration()) {
    const double progress =
        static_cast<double>(search.best().history.size() - 1) / std::max(search.planned_iterations(1) - 1, 1.0);
    const double inertia = std::lerp(options_.inertia, options_.final_inertia, progress);
    const std::vector<double>& swarm_best = search.best().point;
    for (std::size_t i = 0; i < position.cols(); ++i) {
      for (std::size_t j = 0; j < position.rows(); ++j) {
        double& x = position(j, i);
        const double to_own = options_.own_pull * random.uniform() * (own_best(j, i) - x);
        const double to_swarm = options_.swarm_pull * random.uniform() * (swarm_best[j] - x);
        const double limit = options_.speed_limit * (problem.upper[j] - problem.lower[j]);
        const double speed = std::clamp(inertia * velocity(j, i) + to_own + to_swarm, -limit, limit);
        const double unbounded = x + speed;
        x = std::clamp(unbounded, problem.lower[j], problem.upper[j]);
        velocity(j, i) = x == unbounded ? speed : 0;
      }
    }
    const std::vector<double> values = search.evaluate(position);
    for (std::size_t i = 0; i < position.cols(); ++i) {
      if (values[i] >= own_value[i]) continue;
      own_value[i] = values[i];
      std::ranges::copy(position.col(i), own_best.col(i).begin());
    }
  }
  return search.best();
}

}  // namespace terracast
