#include "search.hpp"

#include <algorithm>

#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"

namespace terracast {

Search::Search(const Problem& problem, const SearchOptions& options) : problem_(&problem), options_(options) {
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
  for (std::size_t i = 0; i < agents.cols(); ++i) {
    for (std::size_t j = 0; j < agents.rows(); ++j) {
      agents(j, i) = random.uniform(problem_->lower[j], problem_->upper[j]);
    }
  }
  return agents;
}

std::vector<double> Search::evaluate(const Matrix& agents) {
  std::vector<double> values(agents.cols(), std::numeric_limits<double>::infinity());
  const std::size_t count = std::min(agents.cols(), options_.most_evaluations - best_.evaluations);
  parallel_for(count, options_.threads, [&](std::size_t i) {
    const double value = problem_->objective(agents.col(i));
    if (std::isfinite(value)) values[i] = value;
  });
  best_.evaluations += count;
  const auto least = static_cast<std::size_t>(std::ranges::min_element(values) - values.begin());
  if (best_.point.empty() || values[least] < best_.value) {
    best_.value = values[least];
    best_.point.assign(agents.col(least).begin(), agents.col(least).end());
  }
  return values;
}

bool Search::next_iteration() {
  best_.history.push_back(best_.value);
  if (best_.evaluations == options_.most_evaluations) best_.stop = Optimum::Stop::evaluations;
  return best_.stop != Optimum::Stop::evaluations && best_.history.size() <= options_.iterations;
}

}  // namespace terracast
