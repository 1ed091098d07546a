#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "terracast/core/matrix.hpp"
#include "terracast/core/options.hpp"
#include "terracast/signal/tvfemd.hpp"

namespace terracast {

struct DecompositionOptions {
  std::optional<double> bandwidth;
  std::optional<int> order;
  int components = 3;

  void describe(OptionSet& options) {
    options.add("bandwidth", bandwidth, "TVF-EMD's bandwidth threshold; tuned when omitted").between(0.001, 1);
    options.add("order", order, "TVF-EMD's spline order; tuned when omitted").between(2, TvfemdOptions::highest_order);
    options.add("components", components, "TVF-EMD's number of components, at most").between(1, 50);
  }
};

/// Runs TVF-EMD and remembers the results by their input, so that variants of a method share them. It is thread-safe.
class Decomposer {
 public:
  explicit Decomposer(DecompositionOptions options) : options_(options) {}

  /// The settings that the options leave open, chosen by IVYA (10 agents, 50 iterations) for the least mean envelope
  /// entropy of the last 1,000 values: the bandwidth from 0.01 to 0.8 and the order from 5 to 30.
  [[nodiscard]] TvfemdOptions tuned(std::span<const double> signal, std::uint64_t seed, int threads);

  /// The last `rows` of each component. There are always `most_components`: the fastest are zero if fewer were found.
  [[nodiscard]] Matrix tails(std::span<const double> signal, const TvfemdOptions& settings, std::size_t rows);

 private:
  DecompositionOptions options_;
  std::mutex mutex_;
  std::map<std::pair<std::size_t, std::uint64_t>, TvfemdOptions> settings_;
  std::map<std::tuple<std::size_t, double, int, std::size_t>, Matrix> tails_;
};

/// As Decomposer::tails(), for the whole signal.
[[nodiscard]] Matrix padded_components(std::span<const double> signal, const TvfemdOptions& settings);

}  // namespace terracast
