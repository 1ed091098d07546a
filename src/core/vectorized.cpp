#include "terracast/core/vectorized.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <vector>

#include "terracast/core/lanes.hpp"

// glibc has vector forms of these, but announces them only under -ffast-math, which would discard our NaNs.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
extern "C" {
[[gnu::simd("notinbranch")]] double exp(double) noexcept;
[[gnu::simd("notinbranch")]] double sin(double) noexcept;
[[gnu::simd("notinbranch")]] double cos(double) noexcept;
}
#endif

namespace terracast {

TERRACAST_VECTORIZED void exp_in_place(std::span<double> values) {
  for (double& value : values) value = std::exp(value);
}

TERRACAST_VECTORIZED void sin_in_place(std::span<double> values) {
  for (double& value : values) value = std::sin(value);
}

TERRACAST_VECTORIZED void cos_in_place(std::span<double> values) {
  for (double& value : values) value = std::cos(value);
}

// The glibc that we build against has no vector atan2. This folds the angle to within pi/8, then sums Gregory's series.
TERRACAST_VECTORIZED void atan2_in_place(std::span<double> y, std::span<const double> x) {
  using std::numbers::pi;
  for (std::size_t i = 0; i < y.size(); ++i) {
    const double small = std::min(std::abs(y[i]), std::abs(x[i]));
    const double large = std::max(std::abs(y[i]), std::abs(x[i]));
    const bool near_diagonal = small > (std::numbers::sqrt2 - 1) * large;
    const double tangent =
        (near_diagonal ? small - large : small) / (near_diagonal ? small + large : std::max(large, 1e-308));
    double series = 0;
#pragma GCC unroll 20
    for (int power = 39; power > 0; power -= 2) series = 1.0 / power - tangent * tangent * series;
    double angle = tangent * series + (near_diagonal ? pi / 4 : 0);
    angle = std::abs(y[i]) > std::abs(x[i]) ? pi / 2 - angle : angle;
    y[i] = std::copysign(x[i] < 0 ? pi - angle : angle, y[i]);
  }
}

TERRACAST_VECTORIZED bool has_missing(std::span<const double> values) {
  std::size_t count = 0;
  for (const double value : values) count += std::isnan(value) ? 1U : 0U;
  return count > 0;
}

TERRACAST_VECTORIZED double sum(std::span<const double> values) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < values.size(); ++i) total += values[i];  // NOLINT(*-loop-convert): OpenMP needs the index
  return total;
}

TERRACAST_VECTORIZED double dot(std::span<const double> a, std::span<const double> b) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
  return total;
}

TERRACAST_VECTORIZED void scale(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

TERRACAST_VECTORIZED void multiply(std::span<double> values, std::span<const double> factors) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= factors[i];
}

TERRACAST_VECTORIZED void add_scaled(std::span<double> total, std::span<const double> values, double factor) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += factor * values[i];
}

TERRACAST_VECTORIZED void cross_correlate(std::span<const double> a, std::span<const double> b, std::span<double> out) {
  // Each pass keeps the sums for 32 shifts in registers. Even and odd terms go apart, to hide the adder's latency.
  constexpr std::size_t vectors = 4;
  std::vector<double> padded;
  padded.reserve(b.size() + (vectors + 1) * lanes);
  padded.assign(b.begin(), b.end());
  padded.resize(padded.capacity());
  for (std::size_t first = 0; first < out.size(); first += vectors * lanes) {
    std::array<Lanes, 2 * vectors> sums{};
    for (std::size_t t = 0; t < a.size(); t += 2) {
      const std::array factors{a[t], t + 1 < a.size() ? a[t + 1] : 0.0};
#pragma GCC unroll 8
      for (std::size_t i = 0; i < sums.size(); ++i) {
        Lanes shifted;
        std::memcpy(&shifted, &padded[first + t + i % 2 + i / 2 * lanes], sizeof shifted);
        sums[i] += factors[i % 2] * shifted;
      }
    }
    std::array<Lanes, vectors> totals{};
    for (std::size_t v = 0; v < vectors; ++v) totals[v] = sums[2 * v] + sums[2 * v + 1];
    std::memcpy(&out[first], totals.data(), std::min(vectors * lanes, out.size() - first) * sizeof(double));
  }
}

}  // namespace terracast
