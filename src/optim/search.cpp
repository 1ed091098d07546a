#include "search.hpp"

#include <algorithm>

#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"

namespace terracast {

Search::Search(const Problem& problem, const SearchOptions& options, Ties ties)
    : problem_(&problem), options_(options), ties_(ties) {
  const auto is_range = [](double low, double high) { return low <= high && std::isfinite(high - low); };
  if (problem.lower.empty() || !std::ranges::equal(problem.lower, problem.upper, is_range)) {
    throw InputError("the search box needs a finite lower and upper bound, in that order, for every coordinate");
  }
  if (options.agents == 0 || options.most_evaluations == 0) {
    throw InputError("a search needs at least one agent and one evaluation");
  }
}

Matrix Search::scatter(Random& random) const {
  Matrix agents(problem_->lower.size(), options_.agents);
  for (std::size_t i = 0; i < agents.cols(); ++i) redraw(agents.col(i), random);
  return agents;
}

void Search::redraw(std::span<double> agent, Random& random) const {
  for (std::size_t j = 0; j < agent.size(); ++j) agent[j] = random.uniform(problem_->lower[j], problem_->upper[j]);
}

void Search::clip(std::span<double> agent) const {
  for (std::size_t j = 0; j < agent.size(); ++j)
    agent[j] = std::min(std::max(problem_->lower[j], agent[j]), problem_->upper[j]);
}

double Search::planned_iterations(double cost) const {
  const double affordable =
      (static_cast<double>(options_.most_evaluations) / static_cast<double>(options_.agents) - 1) / cost;
  return std::max(1.0, std::min(static_cast<double>(options_.iterations), std::ceil(affordable)));
}

std::vector<double> Search::evaluate(MatrixView agents) {
  std::vector<double> values(agents.cols(), std::numeric_limits<double>::infinity());
  const std::size_t count = std::min(agents.cols(), options_.most_evaluations - best_.evaluations);
  parallel_for(count, options_.threads, [&](std::size_t i) {
    const double value = problem_->objective(agents.col(i));
    if (std::isfinite(value)) values[i] = value;
  });
  best_.evaluations += count;
  for (std::size_t i = 0; i < count; ++i) {
    if (best_.point.empty() || values[i] < best_.value || (ties_ == Ties::replace && values[i] == best_.value)) {
      best_.value = values[i];
      best_.point.assign(agents.col(i).begin(), agents.col(i).end());
    }
  }
  return values;
}

bool Search::next_iteration() {
  best_.history.push_back(best_.value);
  if (best_.evaluations == options_.most_evaluations) best_.stop = Optimum::Stop::evaluations;
  return best_.stop != Optimum::Stop::evaluations && best_.history.size() <= options_.iterations;
}

}  // namespace terracast
