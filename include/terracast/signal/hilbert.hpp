#pragma once

#include <complex>
#include <span>
#include <vector>

namespace terracast {

/// The imaginary part of the FFT analytic signal, at exactly the signal's length. Every length, primes included, costs
/// O(n log n): the transform is a circular convolution, done as a linear one at a length that factors well.
class Hilbert {
 public:
  explicit Hilbert(std::size_t length);
  [[nodiscard]] std::vector<double> operator()(std::span<const double> signal) const;

 private:
  std::size_t padded_;
  std::vector<std::complex<double>> response_;
};

}  // namespace terracast
