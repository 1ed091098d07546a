#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <utility>

#include "terracast/core/options.hpp"

namespace terracast {

/// One of several consecutive shares of a job that is spread over processes.
struct Part {
  std::size_t index = 0;
  std::size_t count = 1;

  /// The part holds the items [first, end) of so many.
  [[nodiscard]] std::size_t first(std::size_t items) const { return items * index / count; }
  [[nodiscard]] std::size_t end(std::size_t items) const { return items * (index + 1) / count; }
  [[nodiscard]] bool holds(std::size_t item, std::size_t items) const {
    return first(items) <= item && item < end(items);
  }
};

/// What every run shares, whatever its workflow.
struct Context {
  int threads = 0;
  int seed = 1;
  /// Hears what the user should know: the input used, repairs, dropped rows. Called on the calling thread only.
  std::function<void(const std::string&)> on_notice;

  /// Hears the fraction done of a long wait; the last call gives 1.
  std::function<void(double)> on_progress{};

  /// A grid is computed only on this part of its latitudes, and an EOP backtest on this part of its cutoffs.
  Part part{};

  template <class... Args>
  void notice(fmt::format_string<Args...> format, Args&&... args) const {
    if (on_notice) on_notice(fmt::format(format, std::forward<Args>(args)...));
  }

  void describe(OptionSet& options) {
    options.add("threads", threads, "Threads to use, 0 for one per core; results do not depend on it").between(0, 1024);
    options.add("seed", seed, "Seed of all random draws");
  }
};

}  // namespace terracast
