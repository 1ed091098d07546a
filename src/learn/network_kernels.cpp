#include "network_kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using Lanes [[gnu::vector_size(64), gnu::may_alias]] = float;
constexpr std::size_t lanes = sizeof(Lanes) / sizeof(float);
constexpr std::size_t vectors = Tile::rows / lanes;

const Lanes* lanes_of(const Tile& tile) { return reinterpret_cast<const Lanes*>(tile.values.data()); }
Lanes* lanes_of(Tile& tile) { return reinterpret_cast<Lanes*>(tile.values.data()); }

/// N outputs at once, whose sums stay in registers.
template <std::size_t N>
[[gnu::always_inline]] inline void combine_block(std::span<const Tile> inputs, Weights weights,
                                                 std::span<const float> biases, std::span<Tile> outputs,
                                                 std::size_t first) {
  Lanes sums[N * vectors];  // NOLINT(*-c-arrays): a template argument would lose the vector's attributes
#pragma GCC unroll 16
  for (std::size_t k = 0; k < N * vectors; ++k) sums[k] = Lanes{} + (biases.empty() ? 0 : biases[first + k / vectors]);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
#pragma GCC unroll 16
    for (std::size_t k = 0; k < N * vectors; ++k) {
      sums[k] += weights.data[i * weights.input_stride + (first + k / vectors) * weights.output_stride] *
                 lanes_of(inputs[i])[k % vectors];
    }
  }
#pragma GCC unroll 16
  for (std::size_t k = 0; k < N * vectors; ++k) lanes_of(outputs[first + k / vectors])[k % vectors] = sums[k];
}

/// Adds the dot products of N tiles with one. Each round of shuffles halves the lanes that a product is spread over, so
/// that all N end up side by side in one vector.
template <std::size_t N>
[[gnu::always_inline]] inline void add_dots(std::span<const Tile> tiles, const Tile& other, std::span<float> out,
                                            std::size_t stride) {
  Lanes sums[N]{};  // NOLINT(*-c-arrays)
#pragma GCC unroll 64
  for (std::size_t k = 0; k < N * vectors; ++k) sums[k % N] += lanes_of(tiles[k % N])[k / N] * lanes_of(other)[k / N];
#pragma GCC unroll 4
  for (std::size_t round = 1; round <= 4; ++round) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < std::max<std::size_t>(N >> round, 1); ++k) {
      const Lanes a = sums[2 * k];
      const Lanes b = sums[std::min(2 * k + 1, N - 1)];
      sums[k] = __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30) +
                __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    }
  }
  std::array<float, lanes> dots{};
  std::memcpy(dots.data(), &sums[0], sizeof dots);
  for (std::size_t k = 0; k < N; ++k) out[k * stride] += dots[k];
}

[[gnu::always_inline]] inline void add_all_dots(std::span<const Tile> tiles, const Tile& other, std::span<float> out,
                                                std::size_t stride) {
  std::size_t i = 0;
  for (; i + lanes <= tiles.size(); i += lanes)
    add_dots<lanes>(tiles.subspan(i), other, out.subspan(i * stride), stride);
  for (; i + 2 <= tiles.size(); i += 2) add_dots<2>(tiles.subspan(i), other, out.subspan(i * stride), stride);
  if (i < tiles.size()) add_dots<1>(tiles.subspan(i), other, out.subspan(i * stride), stride);
}

/// Lambert's continued fraction to seven terms: within 1e-6 of tanh up to |x| = 3, and 1e-4 where it reaches 1.
[[gnu::always_inline]] inline float fast_tanh(float sum) {
  // Positive numbers are ordered as their bits are, which compare without a branch.
  const float x = std::copysign(
      std::bit_cast<float>(std::min(std::bit_cast<std::uint32_t>(std::abs(sum)), std::bit_cast<std::uint32_t>(4.97F))),
      sum);
  const float s = x * x;
  return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)));
}

}  // namespace

TERRACAST_VECTORIZED void narrow(std::span<const double> values, Tile& tile) {
  if (values.size() < Tile::rows) tile = {};
  for (std::size_t i = 0; i < values.size(); ++i) tile.values[i] = static_cast<float>(values[i]);
}

TERRACAST_VECTORIZED void combine(std::span<const Tile> inputs, Weights weights, std::span<const float> biases,
                                  std::span<Tile> outputs) {
  std::size_t u = 0;
  for (; u + 4 <= outputs.size(); u += 4) combine_block<4>(inputs, weights, biases, outputs, u);
  for (; u < outputs.size(); ++u) combine_block<1>(inputs, weights, biases, outputs, u);
}

TERRACAST_VECTORIZED void add_layer_gradient(std::span<const Tile> inputs, std::span<const Tile> sensitivities,
                                             std::span<float> gradient) {
  // Whole vectors of dot products are the cheapest, so they run along the longer side.
  if (inputs.size() >= sensitivities.size()) {
    for (std::size_t u = 0; u < sensitivities.size(); ++u)
      add_all_dots(inputs, sensitivities[u], gradient.subspan(u * inputs.size()), 1);
  } else {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      add_all_dots(sensitivities, inputs[i], gradient.subspan(i), inputs.size());
  }
  Tile ones;
  ones.values.fill(1);
  add_all_dots(sensitivities, ones, gradient.subspan(inputs.size() * sensitivities.size()), 1);
}

TERRACAST_VECTORIZED void multiply(std::span<Tile> values, std::span<const Tile> factors) {
  for (std::size_t u = 0; u < values.size(); ++u) {
    for (std::size_t k = 0; k < vectors; ++k) lanes_of(values[u])[k] *= lanes_of(factors[u])[k];
  }
}

TERRACAST_VECTORIZED void apply_tanh(std::span<Tile> values) {
  for (Tile& tile : values) {
    for (float& value : tile.values) value = fast_tanh(value);
  }
}

TERRACAST_VECTORIZED void multiply_by_tanh_slopes(std::span<Tile> values, std::span<const Tile> outputs) {
  for (std::size_t u = 0; u < values.size(); ++u) {
    for (std::size_t k = 0; k < vectors; ++k)
      lanes_of(values[u])[k] *= 1 - lanes_of(outputs[u])[k] * lanes_of(outputs[u])[k];
  }
}

TERRACAST_VECTORIZED void apply_morlet(std::span<Tile> values, std::span<Tile> slopes) {
  constexpr double frequency = 1.75;
  for (std::size_t u = 0; u < values.size(); ++u) {
    std::array<double, Tile::rows> envelope{};
    std::array<double, Tile::rows> cosine{};
    std::array<double, Tile::rows> sine{};
    auto& x = values[u].values;
    for (std::size_t i = 0; i < Tile::rows; ++i) {
      envelope[i] = -std::min(x[i] * x[i], 60.0F) / 2;
      sine[i] = cosine[i] = frequency * x[i];
    }
    exp_in_place(envelope);
    cos_in_place(cosine);
    sin_in_place(sine);
    for (std::size_t i = 0; i < Tile::rows; ++i) {
      slopes[u].values[i] = static_cast<float>(-envelope[i] * (frequency * sine[i] + x[i] * cosine[i]));
      x[i] = static_cast<float>(envelope[i] * cosine[i]);
    }
  }
}

}  // namespace terracast
