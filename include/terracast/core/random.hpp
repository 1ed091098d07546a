#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace terracast {

/// SplitMix64 (Steele, Lea and Flood 2014, doi:10.1145/2660193.2660195). It costs nothing to seed and, unlike the
/// distributions of <random>, draws the same numbers with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31U);
  }
  /// On [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// One of 0 ... count - 1.
  std::size_t index(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }
  /// Standard normal, by Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

/// An independent seed for each task, so that no task's draws depend on which thread runs it, or when.
[[nodiscard]] inline std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t task) {
  return Random(Random(seed).next() ^ task).next();
}

}  // namespace terracast
