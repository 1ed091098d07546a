#pragma once

#include <complex>
#include <span>
#include <vector>

#include "terracast/core/lanes.hpp"

namespace terracast {

/// y[i] = sum over j of kernel(i - j) x[j], for signals of one length, in O(n log n) whatever its factors.
class Convolution {
 public:
  /// Eight neighbouring complex coefficients of a polynomial.
  struct alignas(sizeof(Lanes)) Block {
    Lanes real;
    Lanes imaginary;
  };

  /// @param kernel  at the lags from 1 - n to n - 1, for signals of n values.
  explicit Convolution(std::span<const double> kernel);
  [[nodiscard]] std::vector<double> operator()(std::span<const double> signal) const;

 private:
  std::vector<Block> response_;
  std::vector<std::complex<double>> roots_;
};

}  // namespace terracast
