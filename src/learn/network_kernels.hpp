#pragma once

#include <array>
#include <span>

/// The inner loops of DenseNetwork. Its layers are too small for BLAS, which would spend longer packing than
/// multiplying.
namespace terracast {

/// One unit's values for a few rows.
struct alignas(64) Tile {
  static constexpr std::size_t rows = 64;
  std::array<float, rows> values;
};

/// The weight from input i to output u is data[i * input_stride + u * output_stride].
struct Weights {
  const float* data;
  std::size_t input_stride;
  std::size_t output_stride;
};

/// Copies up to a tile of values, and fills the rest with zeros.
void narrow(std::span<const double> values, Tile& tile);

/// outputs[u] = biases[u] + sum over i of weight(i, u) inputs[i]. The biases may be empty.
void combine(std::span<const Tile> inputs, Weights weights, std::span<const float> biases, std::span<Tile> outputs);

/// Adds sum over rows of inputs[i] sensitivities[u] at [i + u * inputs.size()], and the sensitivities' sums after
/// those.
void add_layer_gradient(std::span<const Tile> inputs, std::span<const Tile> sensitivities, std::span<float> gradient);

void multiply(std::span<Tile> values, std::span<const Tile> factors);

void apply_tanh(std::span<Tile> values);
/// The slopes follow from tanh's own outputs.
void multiply_by_tanh_slopes(std::span<Tile> values, std::span<const Tile> outputs);
/// Replaces the values by the activation, and sets its slopes.
void apply_morlet(std::span<Tile> values, std::span<Tile> slopes);

}  // namespace terracast
