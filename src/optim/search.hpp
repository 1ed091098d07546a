#pragma once

#include "terracast/core/matrix.hpp"
#include "terracast/core/random.hpp"
#include "terracast/optim/optimizer.hpp"

namespace terracast {

/// The bookkeeping that all population optimisers share: budget, best point, history and parallel evaluation.
class Search {
 public:
  /// What a point does to the best one when their values are equal.
  enum class Ties : std::uint8_t { keep, replace };

  Search(const Problem& problem, const SearchOptions& options, Ties ties = Ties::keep);

  /// One agent per column, uniform in the box.
  [[nodiscard]] Matrix scatter(Random& random) const;
  void redraw(std::span<double> agent, Random& random) const;
  /// Projects on the box; NaN goes to the lower bound.
  void clip(std::span<double> agent) const;
  /// The objective at each column. Those past the budget get +infinity.
  [[nodiscard]] std::vector<double> evaluate(MatrixView agents);
  [[nodiscard]] double evaluate_one(std::span<const double> agent) { return evaluate(MatrixView(agent)).front(); }
  /// How many iterations the search will run, at this many evaluations per agent; schedules are paced by it.
  [[nodiscard]] double planned_iterations(double cost) const;
  /// Records the best value so far, and says whether to run another iteration.
  [[nodiscard]] bool next_iteration();

  [[nodiscard]] const Optimum& best() const { return best_; }

 private:
  const Problem* problem_;
  SearchOptions options_;
  Ties ties_;
  Optimum best_;
};

}  // namespace terracast
