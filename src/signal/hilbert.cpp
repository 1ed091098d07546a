#include "terracast/signal/hilbert.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace terracast {
namespace {

using Spectrum = std::vector<std::complex<double>>;

/// It keeps a plan for each length that it has met.
Eigen::FFT<double>& engine() {
  thread_local Eigen::FFT<double> fft({}, Eigen::FFT<double>::HalfSpectrum);
  return fft;
}

Spectrum spectrum_of(const std::vector<double>& signal) {
  Spectrum spectrum(signal.size() / 2 + 1);
  engine().fwd(spectrum.data(), signal.data(), std::ssize(signal));
  return spectrum;
}

/// The transform's response at lag k, for 0 < k < n.
double kernel(std::size_t k, std::size_t n) {
  const auto length = static_cast<double>(n);
  const double angle = std::numbers::pi * static_cast<double>(k) / length;
  if (n % 2 == 0) return k % 2 == 0 ? 0 : 2 / (length * std::tan(angle));
  return (k % 2 == 0 ? -std::tan(angle / 2) : 1 / std::tan(angle / 2)) / length;
}

/// A length a little over `least` that is a multiple of 8 with no prime factor above 5.
std::size_t fast_length(std::size_t least) {
  std::size_t shortest = std::bit_ceil(std::max<std::size_t>(least, 8));
  for (const std::size_t odd : {3UZ, 5UZ, 9UZ, 15UZ, 25UZ, 45UZ})
    shortest = std::min(shortest, odd * std::bit_ceil(std::max<std::size_t>((least + odd - 1) / odd, 8)));
  return shortest;
}

}  // namespace

Hilbert::Hilbert(std::size_t length) : padded_(fast_length(2 * length)) {
  std::vector<double> response(padded_);
  for (std::size_t k = 1; 2 * k <= length; ++k) {
    const double value = kernel(k, length);
    response[k] = response[padded_ - length + k] = value;
    response[length - k] = response[padded_ - k] = -value;
  }
  response_ = spectrum_of(response);
}

std::vector<double> Hilbert::operator()(std::span<const double> signal) const {
  std::vector<double> values(padded_);
  std::ranges::copy(signal, values.begin());
  Spectrum spectrum = spectrum_of(values);
  for (std::size_t i = 0; i < spectrum.size(); ++i) spectrum[i] *= response_[i];
  engine().inv(values.data(), spectrum.data(), std::ssize(values));
  values.resize(signal.size());
  return values;
}

}  // namespace terracast
