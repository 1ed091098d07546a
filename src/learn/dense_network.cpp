#include "terracast/learn/dense_network.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "network_kernels.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

class Adam {
 public:
  explicit Adam(std::size_t size) : first_moment_(size), second_moment_(size) {}

  TERRACAST_VECTORIZED void step(std::span<float> parameters, std::span<const float> gradient, double rate) {
    first_bias_ *= first_decay;
    second_bias_ *= second_decay;
    const auto size = static_cast<float>(rate * std::sqrt(1 - second_bias_) / (1 - first_bias_));
    const std::span first(first_moment_);
    const std::span second(second_moment_);
#pragma omp simd
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      // The tiny terms keep the moments of an idle weight clear of the slow subnormal numbers.
      first[i] += (1 - first_decay) * (gradient[i] + 1e-30F - first[i]);
      second[i] += (1 - second_decay) * (gradient[i] * gradient[i] + 1e-30F - second[i]);
      parameters[i] -= size * first[i] / (std::sqrt(second[i]) + 1e-8F);
    }
  }

 private:
  static constexpr float first_decay = 0.9F;
  static constexpr float second_decay = 0.999F;
  std::vector<float> first_moment_;
  std::vector<float> second_moment_;
  double first_bias_ = 1;
  double second_bias_ = 1;
};

}  // namespace

/// Passes one tile of rows through the network. The rows lie along the vector lanes.
class DenseNetwork::Pass {
 public:
  explicit Pass(const DenseNetwork& network)
      : network_(&network), outputs_{std::vector<Tile>(network.layers_.front().inputs)} {
    for (const Layer& layer : network.layers_) {
      outputs_.emplace_back(layer.units);
      slopes_.emplace_back(is_tanh() ? 0 : layer.units);
      sensitivities_.emplace_back(layer.units);
    }
  }

  [[nodiscard]] std::span<Tile> inputs() { return outputs_.front(); }

  void load(MatrixView rows) {
    for (std::size_t c = 0; c < rows.cols(); ++c) narrow(rows.col(c), inputs()[c]);
  }

  const Tile& forward() {
    for (std::size_t l = 0; const Layer& layer : network_->layers_) {
      const auto weights = std::span(network_->parameters_).subspan(layer.offset);
      combine(outputs_[l], {weights.data(), 1, layer.inputs}, weights.subspan(layer.inputs * layer.units, layer.units),
              outputs_[l + 1]);
      if (++l == slopes_.size()) break;
      if (is_tanh()) {
        apply_tanh(outputs_[l]);
      } else {
        apply_morlet(outputs_[l], slopes_[l - 1]);
      }
    }
    return outputs_.back().front();
  }

  /// After forward(), adds the gradient of the squared errors of the first rows, over `total` rows in all.
  void backward(std::span<const double> targets, std::size_t total, std::span<float> gradient) {
    Tile& top = sensitivities_.back().front() = {};
    for (std::size_t i = 0; i < targets.size(); ++i) {
      top.values[i] =
          (outputs_.back().front().values[i] - static_cast<float>(targets[i])) * (2 / static_cast<float>(total));
    }
    for (std::size_t l = slopes_.size(); l-- > 0;) {
      const Layer& layer = network_->layers_[l];
      add_layer_gradient(outputs_[l], sensitivities_[l], gradient.subspan(layer.offset));
      if (l == 0) break;
      combine(sensitivities_[l], {&network_->parameters_[layer.offset], layer.inputs, 1}, {}, sensitivities_[l - 1]);
      if (is_tanh()) {
        multiply_by_tanh_slopes(sensitivities_[l - 1], outputs_[l]);
      } else {
        multiply(sensitivities_[l - 1], slopes_[l - 1]);
      }
    }
  }

 private:
  [[nodiscard]] bool is_tanh() const { return network_->activation_ == Activation::tanh; }

  const DenseNetwork* network_;
  std::vector<std::vector<Tile>> outputs_;  ///< The inputs, then each layer's.
  std::vector<std::vector<Tile>> slopes_;
  std::vector<std::vector<Tile>> sensitivities_;  ///< Of the error, to each layer's sums.
};

DenseNetwork::DenseNetwork(std::size_t inputs, const std::vector<std::size_t>& hidden, Activation activation,
                           Random& random)
    : activation_(activation) {
  for (const std::size_t units : hidden) {
    layers_.push_back({inputs, units, parameters_.size()});
    const double bound = std::sqrt(3.0 / static_cast<double>(inputs));  // Unit variance in, unit variance out.
    for (std::size_t i = 0; i < (inputs + 1) * units; ++i) {
      parameters_.push_back(static_cast<float>(random.uniform(-bound, bound)));
    }
    inputs = units;
  }
  layers_.push_back({inputs, 1, parameters_.size()});
  parameters_.resize(parameters_.size() + inputs + 1);
}

std::vector<double> DenseNetwork::predict(MatrixView inputs) const {
  Pass pass(*this);
  std::vector<double> outputs(inputs.rows());
  for (std::size_t first = 0; first < inputs.rows(); first += Tile::rows) {
    const std::size_t count = std::min(Tile::rows, inputs.rows() - first);
    pass.load(inputs.row_range(first, count));
    std::copy_n(pass.forward().values.begin(), count, &outputs[first]);
  }
  return outputs;
}

double DenseNetwork::mean_squared_error(const Samples& samples) const {
  std::vector<double> errors = predict(samples.inputs);
  add_scaled(errors, samples.targets, -1);
  return dot(errors, errors) / static_cast<double>(errors.size());
}

std::vector<float> DenseNetwork::gradient(const Samples& samples) const {
  Pass pass(*this);
  return gradient(samples, pass);
}

std::vector<float> DenseNetwork::gradient(const Samples& samples, Pass& pass) const {
  std::vector<float> result(parameters_.size());
  for (std::size_t first = 0; first < samples.targets.size(); first += Tile::rows) {
    const std::size_t count = std::min(Tile::rows, samples.targets.size() - first);
    pass.load(samples.inputs.row_range(first, count));
    pass.forward();
    pass.backward(samples.targets.subspan(first, count), samples.targets.size(), result);
  }
  return result;
}

void DenseNetwork::train(const Samples& training, const Samples& validation, const TrainingOptions& options,
                         Random& random) {
  // Shuffled once, so that a batch is a run of adjacent rows from a random start.
  const std::size_t rows = training.targets.size();
  std::vector<std::size_t> order(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    order[i] = i;
    std::swap(order[i], order[random.index(i + 1)]);
  }
  Matrix inputs(rows, training.inputs.cols());
  std::vector<double> targets(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    inputs.place(training.inputs.row_range(order[i], 1), i);
    targets[i] = training.targets[order[i]];
  }

  Adam adam(parameters_.size());
  Pass pass(*this);
  std::vector<float> best = parameters_;
  double least_error = mean_squared_error(validation);
  const std::size_t size = std::min(options.batch_size, rows);
  for (std::size_t batch = 0; batch < options.batches; ++batch) {
    const std::size_t first = random.index(rows - size + 1);
    const double progress = static_cast<double>(batch) / static_cast<double>(options.batches);
    adam.step(parameters_,
              gradient({inputs.view().row_range(first, size), std::span(targets).subspan(first, size)}, pass),
              options.rate * (1 + std::cos(std::numbers::pi * progress)) / 2);
    if ((batch + 1) % options.check_every != 0 && batch + 1 != options.batches) continue;
    if (const double error = mean_squared_error(validation); error < least_error) {
      least_error = error;
      best = parameters_;
    }
  }
  parameters_ = std::move(best);
}

}  // namespace terracast
