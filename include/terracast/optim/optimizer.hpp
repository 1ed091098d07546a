#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace terracast {

/// Minimise `objective` over a box. A value that is not finite counts as +infinity.
struct Problem {
  std::vector<double> lower;
  std::vector<double> upper;
  std::function<double(std::span<const double>)> objective;  ///< Must be thread-safe if the search has threads.
};

struct SearchOptions {
  std::size_t agents = 30;
  std::size_t iterations = 100;
  std::size_t most_evaluations = std::numeric_limits<std::size_t>::max();
  std::uint64_t seed = 1;
  int threads = 1;  ///< For objective calls; 0 means one per core. The result does not depend on it.
};

struct Optimum {
  enum class Stop : std::uint8_t { iterations, evaluations };

  std::vector<double> point;
  double value = std::numeric_limits<double>::infinity();
  std::size_t evaluations = 0;
  std::vector<double> history;  ///< The best value after the start and after each iteration.
  Stop stop = Stop::iterations;
};

/// A population search that needs no gradient.
class Optimizer {
 public:
  virtual ~Optimizer() = default;

  /// @throws InputError for an empty or inverted box, or a search with no agents or evaluations.
  [[nodiscard]] virtual Optimum minimize(const Problem& problem, const SearchOptions& options) const = 0;
};

}  // namespace terracast
