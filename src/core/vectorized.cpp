#include "terracast/core/vectorized.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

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

TERRACAST_VECTORIZED double dot(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

TERRACAST_VECTORIZED void add_scaled(std::span<double> sum, std::span<const double> values, double factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

TERRACAST_VECTORIZED void cross_correlate(std::span<const double> a, std::span<const double> b, std::span<double> out) {
  constexpr std::size_t block = 32;  // Shifts whose sums stay in registers during one pass.
  std::vector<double> padded(b.size() + block);
  std::ranges::copy(b, padded.begin());
  for (std::size_t first = 0; first < out.size(); first += block) {
    std::array<double, block> sums{};
    const double* shifted = &padded[first];
    for (const double value : a) {
#pragma GCC unroll 32
      for (std::size_t k = 0; k < block; ++k) sums[k] += value * shifted[k];
      ++shifted;
    }
    std::copy_n(sums.begin(), std::min(block, out.size() - first), &out[first]);
  }
}

}  // namespace terracast
