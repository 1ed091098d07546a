// A product of polynomials modulo z^m - i, whose real part has no wrap-around (Crandall and Fagin 1994,
// doi:10.1090/S0025-5718-1994-1185244-1). A remainder modulo z^n - c splits into those modulo z^(n/2) -+ sqrt(c), down
// to one block. That is a Fourier transform with no reordering, so every step runs on whole vectors.
#include "terracast/signal/convolution.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numbers>

#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using Block = Convolution::Block;
using Root = std::complex<double>;

[[gnu::always_inline]] inline Block operator*(const Block& a, Root b) {
  return {a.real * b.real() - a.imaginary * b.imag(), a.real * b.imag() + a.imaginary * b.real()};
}
[[gnu::always_inline]] inline Block operator+(const Block& a, const Block& b) {
  return {a.real + b.real, a.imaginary + b.imaginary};
}
[[gnu::always_inline]] inline Block operator-(const Block& a, const Block& b) {
  return {a.real - b.real, a.imaginary - b.imaginary};
}

/// The c of each modulus. The first is at 1, and those of its halves at twice its index and the next.
std::vector<Root> roots_for(std::size_t blocks) {
  std::vector<double> angles(2 * blocks, std::numbers::pi / 2);
  for (std::size_t node = 2; node < angles.size(); ++node)
    angles[node] = angles[node / 2] / 2 + (node % 2 == 0 ? 0 : std::numbers::pi);
  std::vector<double> sines = angles;
  cos_in_place(angles);
  sin_in_place(sines);
  std::vector<Root> roots(angles.size());
  std::ranges::transform(angles, sines, roots.begin(), [](double x, double y) { return Root(x, y); });
  return roots;
}

TERRACAST_VECTORIZED void split(std::span<Block> x, std::span<const Root> roots, std::size_t node) {
  const std::size_t half = x.size() / 2;
  if (half == 0) return;
  const Root root = roots[2 * node];
  for (std::size_t j = 0; j < half; ++j) {
    const Block turned = x[half + j] * root;
    x[half + j] = x[j] - turned;
    x[j] = x[j] + turned;
  }
  if (half == 1) return;
  split(x.first(half), roots, 2 * node);
  split(x.last(half), roots, 2 * node + 1);
}

/// The reverse of split(), times the number of blocks.
TERRACAST_VECTORIZED void join(std::span<Block> x, std::span<const Root> roots, std::size_t node) {
  const std::size_t half = x.size() / 2;
  if (half == 0) return;
  if (half > 1) {
    join(x.first(half), roots, 2 * node);
    join(x.last(half), roots, 2 * node + 1);
  }
  const Root root = std::conj(roots[2 * node]);
  for (std::size_t j = 0; j < half; ++j) {
    const Block difference = x[j] - x[half + j];
    x[j] = x[j] + x[half + j];
    x[half + j] = difference * root;
  }
}

/// Each block by its factor, modulo z^8 - its root.
TERRACAST_VECTORIZED void multiply_blocks(std::span<Block> x, std::span<const Block> factors,
                                          std::span<const Root> roots) {
  for (std::size_t k = 0; k < x.size(); ++k) {
    const Block wrapped = factors[k] * roots[k];
    const std::array real{wrapped.real, factors[k].real};
    const std::array imaginary{wrapped.imaginary, factors[k].imaginary};
    Block product{};
#pragma GCC unroll 8
    for (std::size_t power = 0; power < lanes; ++power) {
      const std::size_t offset = (lanes - power) * sizeof(double);
      Block shifted{};
      std::memcpy(&shifted.real, &std::as_bytes(std::span(real))[offset], sizeof(Lanes));
      std::memcpy(&shifted.imaginary, &std::as_bytes(std::span(imaginary))[offset], sizeof(Lanes));
      product = product + shifted * Root(x[k].real[power], x[k].imaginary[power]);
    }
    x[k] = product;
  }
}

}  // namespace

Convolution::Convolution(std::span<const double> kernel)
    : response_(std::bit_ceil(kernel.size() / 2 / lanes + 1)), roots_(roots_for(response_.size())) {
  const std::size_t zero = kernel.size() / 2;
  const double factor = 1 / static_cast<double>(response_.size());
  for (std::size_t lag = 0; lag <= zero; ++lag) response_[lag / lanes].real[lag % lanes] = factor * kernel[zero + lag];
  for (std::size_t lag = 1; lag <= zero; ++lag) {
    const std::size_t power = response_.size() * lanes - lag;  // As 1 / z^m is -i.
    response_[power / lanes].imaginary[power % lanes] = -factor * kernel[zero - lag];
  }
  split(response_, roots_, 1);
}

std::vector<double> Convolution::operator()(std::span<const double> signal) const {
  std::vector<Block> blocks(response_.size());
  for (std::size_t i = 0; i < signal.size(); ++i) blocks[i / lanes].real[i % lanes] = signal[i];
  split(blocks, roots_, 1);
  multiply_blocks(blocks, response_, std::span(roots_).last(blocks.size()));
  join(blocks, roots_, 1);
  std::vector<double> result(signal.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = blocks[i / lanes].real[i % lanes];
  return result;
}

}  // namespace terracast
