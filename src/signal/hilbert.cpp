#include "terracast/signal/hilbert.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terracast {
namespace {

/// The transform's response at lag k, for 0 < k < n.
double response(std::size_t k, std::size_t n) {
  const auto length = static_cast<double>(n);
  const double angle = std::numbers::pi * static_cast<double>(k) / length;
  if (n % 2 == 0) return k % 2 == 0 ? 0 : 2 / (length * std::tan(angle));
  return (k % 2 == 0 ? -std::tan(angle / 2) : 1 / std::tan(angle / 2)) / length;
}

/// It is odd, and repeats after n lags.
std::vector<double> kernel_of(std::size_t n) {
  const std::size_t zero = std::max(n, 1UZ) - 1;
  std::vector<double> kernel(2 * zero + 1);
  for (std::size_t k = 1; 2 * k <= n; ++k) {
    const double value = response(k, n);
    kernel[zero + k] = kernel[zero + k - n] = value;
    kernel[zero - k] = kernel[zero - k + n] = -value;
  }
  return kernel;
}

}  // namespace

Hilbert::Hilbert(std::size_t length) : Convolution(kernel_of(length)) {}

}  // namespace terracast
