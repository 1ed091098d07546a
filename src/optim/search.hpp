#pragma once

#include "terracast/core/matrix.hpp"
#include "terracast/core/random.hpp"
#include "terracast/optim/optimizer.hpp"

namespace terracast {

/// The bookkeeping that all population optimisers share: budget, best point, history and parallel evaluation.
class Search {
 public:
  Search(const Problem& problem, const SearchOptions& options);

  /// One agent per column, uniform in the box.
  [[nodiscard]] Matrix scatter(Random& random) const;
  /// The objective at each column. Those past the budget get +infinity.
  [[nodiscard]] std::vector<double> evaluate(const Matrix& agents);
  /// Records the best value so far, and says whether to run another iteration.
  [[nodiscard]] bool next_iteration();

  [[nodiscard]] const Optimum& best() const { return best_; }

 private:
  const Problem* problem_;
  SearchOptions options_;
  Optimum best_;
};

}  // namespace terracast
