#include <algorithm>
#include <array>
#include <cmath>

#include "search.hpp"
#include "terracast/core/error.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

std::array<std::size_t, 3> three_distinct(std::size_t count, Random& random) {
  std::array<std::size_t, 3> drawn{};
  while (drawn[0] == drawn[1] || drawn[1] == drawn[2] || drawn[0] == drawn[2]) {
    for (std::size_t& index : drawn) index = random.index(count);
  }
  return drawn;
}

struct Dose {
  double step_chance;  ///< K.
  double step;         ///< c, with the sign that alternates between evaluations.
  double mix_chance;   ///< How bad the agent is, from 0 to 1.
};

double trial_coordinate(const Matrix& agents, std::size_t i, std::size_t j, double best, Dose dose, Random& random) {
  // The paper's rules override each other, so they are tried last first.
  const double x = agents(j, i);
  if (random.uniform() < 0.2) return best;
  if (random.uniform() < 0.05) return x;
  if (random.uniform() < dose.mix_chance) {
    const auto [a1, a2, a3] = three_distinct(agents.cols(), random);
    return agents(j, a3) + random.uniform(0.1, 0.6) * (agents(j, a1) - agents(j, a2));
  }
  if (random.uniform() >= dose.step_chance) return x;
  return x + dose.step * (random.uniform() < 0.5 ? x : best);
}

}  // namespace

Optimum Ao::minimize(const Problem& problem, const SearchOptions& options) const {
  if (options.agents < 3) throw InputError("the optimiser ao needs at least 3 agents");
  Search search(problem, options);
  Random random(options.seed);
  Matrix agents = search.scatter(random);
  std::vector<double> values = search.evaluate(agents);
  const double budget = static_cast<double>(options.agents) * (search.planned_iterations(1) + 1);
  std::vector<double> trial(agents.rows());

  while (search.next_iteration()) {
    const std::vector<double> best = search.best().point;
    const double spent = static_cast<double>(search.best().evaluations) / budget;
    for (std::size_t i = 0; i < agents.cols(); ++i) {
      const auto [least, most] = std::ranges::minmax(values);
      const Dose dose{1 - std::pow(spent, 1.0 / 6),
                      (search.best().evaluations % 2 == 0 ? 1 : -1) * std::exp(-4 * spent),
                      std::isinf(values[i]) ? 1 : (values[i] - least) / (most - least)};
      for (std::size_t j = 0; j < trial.size(); ++j) {
        trial[j] = trial_coordinate(agents, i, j, best[j], dose, random);
        if (trial[j] < problem.lower[j] || trial[j] > problem.upper[j]) trial[j] = best[j];
      }
      if (const double value = search.evaluate_one(trial); value < values[i]) {
        values[i] = value;
        std::ranges::copy(trial, agents.col(i).begin());
      }
    }
  }
  return search.best();
}

}  // namespace terracast
