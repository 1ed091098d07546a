#pragma once

#include "terracast/signal/convolution.hpp"

namespace terracast {

/// The imaginary part of the FFT analytic signal, at exactly the signal's length. Every length, primes included, costs
/// O(n log n): the transform is a circular convolution, done as a linear one.
class Hilbert : public Convolution {
 public:
  explicit Hilbert(std::size_t length);
};

}  // namespace terracast
