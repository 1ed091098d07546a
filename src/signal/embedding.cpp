#include "terracast/signal/embedding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

constexpr double far = std::numeric_limits<double>::max();  // Where OpenMP starts a minimum: not at infinity.

/// Adds a coordinate to each maximum-norm distance, and returns the least that is not zero.
TERRACAST_VECTORIZED double extend(std::span<double> distances, std::span<const double> coordinates, double own) {
  double nearest = far;
#pragma omp simd reduction(min : nearest)
  for (std::size_t j = 0; j < distances.size(); ++j) {
    const double distance = std::max(distances[j], std::abs(coordinates[j] - own));
    distances[j] = distance;
    const double candidate = distance > 0 ? distance : far;
    nearest = std::min(nearest, candidate);
  }
  return nearest;
}

}  // namespace

std::size_t embedding_dimension(std::span<const double> signal, std::size_t highest) {
  const std::size_t n = signal.size();
  if (n < highest + 4) throw InputError("Cao's method needs at least {} values", highest + 4);
  std::vector<double> growth(highest + 3);  // Sums for E(d), from d = 1.
  std::vector<double> counts(highest + 3);
  for (std::size_t i = 0; i + 1 < n; ++i) {
    std::vector<double> all(n);
    for (std::size_t d = 1; d <= highest + 2 && i + d < n; ++d) {
      const std::span<double> distances = std::span(all).first(n - d);
      const double nearest = extend(distances, signal.subspan(d - 1), signal[i + d - 1]);
      if (nearest == far) continue;
      const auto j = static_cast<std::size_t>(std::ranges::find(distances, nearest) - distances.begin());
      growth[d] += std::max(nearest, std::abs(signal[i + d] - signal[j + d])) / nearest;
      ++counts[d];
    }
  }
  const auto e = [&](std::size_t d) { return counts[d] > 0 ? growth[d] / counts[d] : 1; };
  for (std::size_t d = 1; d < highest; ++d) {
    const double e1 = e(d + 1) / e(d);
    if (e1 >= 0.95 && std::abs(e(d + 2) / e(d + 1) / e1 - 1) <= 0.1) return d;
  }
  return highest;
}

}  // namespace terracast
