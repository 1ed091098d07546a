#include "terracast/learn/dense_network.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

TERRACAST_VECTORIZED void apply_tanh(std::span<double> values, std::span<double> slopes) {
  for (double& u : values) u *= 2;
  exp_in_place(values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = 1 - 2 / (values[i] + 1);
    slopes[i] = 1 - values[i] * values[i];
  }
}

TERRACAST_VECTORIZED void apply_morlet(std::span<double> values, std::span<double> slopes) {
  constexpr double frequency = 1.75;
  std::vector<double> envelope(values.size());
  std::vector<double> cosine(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    envelope[i] = -values[i] * values[i] / 2;
    slopes[i] = cosine[i] = frequency * values[i];
  }
  exp_in_place(envelope);
  cos_in_place(cosine);
  sin_in_place(slopes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    slopes[i] = -envelope[i] * (frequency * slopes[i] + values[i] * cosine[i]);
    values[i] = envelope[i] * cosine[i];
  }
}

class Adam {
 public:
  explicit Adam(std::size_t size) : first_moment_(size), second_moment_(size) {}

  void step(std::span<double> parameters, std::span<const double> gradient, double rate) {
    first_bias_ *= first_decay;
    second_bias_ *= second_decay;
    const double size = rate * std::sqrt(1 - second_bias_) / (1 - first_bias_);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      first_moment_[i] += (1 - first_decay) * (gradient[i] - first_moment_[i]);
      second_moment_[i] += (1 - second_decay) * (gradient[i] * gradient[i] - second_moment_[i]);
      parameters[i] -= size * first_moment_[i] / (std::sqrt(second_moment_[i]) + 1e-8);
    }
  }

 private:
  static constexpr double first_decay = 0.9;
  static constexpr double second_decay = 0.999;
  std::vector<double> first_moment_;
  std::vector<double> second_moment_;
  double first_bias_ = 1;
  double second_bias_ = 1;
};

}  // namespace

DenseNetwork::DenseNetwork(std::size_t inputs, const std::vector<std::size_t>& hidden, Activation activation,
                           Random& random)
    : activation_(activation) {
  for (const std::size_t units : hidden) {
    layers_.push_back({inputs, units, parameters_.size()});
    const double bound = std::sqrt(3.0 / static_cast<double>(inputs));  // Unit variance in, unit variance out.
    for (std::size_t i = 0; i < (inputs + 1) * units; ++i) parameters_.push_back(random.uniform(-bound, bound));
    inputs = units;
  }
  layers_.push_back({inputs, 1, parameters_.size()});
  parameters_.resize(parameters_.size() + inputs + 1);
}

MatrixView DenseNetwork::weights(const Layer& layer) const {
  return {&parameters_[layer.offset], layer.inputs, layer.units, layer.inputs};
}

DenseNetwork::Pass DenseNetwork::forward(MatrixView inputs) const {
  Pass pass;
  for (const Layer& layer : layers_) {
    Matrix sums(inputs.rows(), layer.units);
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      std::ranges::fill(sums.col(unit), parameters_[layer.offset + layer.inputs * layer.units + unit]);
    }
    add_product(sums, pass.outputs.empty() ? inputs : pass.outputs.back().view(), weights(layer));
    if (&layer != &layers_.back()) {
      Matrix& slopes = pass.slopes.emplace_back(sums.rows(), sums.cols());
      (activation_ == Activation::tanh ? apply_tanh : apply_morlet)(sums.values(), slopes.values());
    }
    pass.outputs.push_back(std::move(sums));
  }
  return pass;
}

std::vector<double> DenseNetwork::predict(MatrixView inputs) const {
  const Pass pass = forward(inputs);
  return {pass.outputs.back().values().begin(), pass.outputs.back().values().end()};
}

double DenseNetwork::mean_squared_error(const Samples& samples) const {
  std::vector<double> errors = predict(samples.inputs);
  add_scaled(errors, samples.targets, -1);
  return dot(errors, errors) / static_cast<double>(errors.size());
}

std::vector<double> DenseNetwork::gradient(const Samples& samples) const {
  const Pass pass = forward(samples.inputs);
  Matrix sensitivity = pass.outputs.back();  // Of the error, to the current layer's sums.
  for (std::size_t row = 0; row < sensitivity.rows(); ++row) {
    sensitivity(row, 0) = 2 * (sensitivity(row, 0) - samples.targets[row]) / static_cast<double>(sensitivity.rows());
  }
  std::vector<double> result(parameters_.size());
  for (std::size_t l = layers_.size(); l-- > 0;) {
    const Layer& layer = layers_[l];
    const Matrix by_weight = cross_product(l == 0 ? samples.inputs : pass.outputs[l - 1].view(), sensitivity);
    auto by_bias = std::ranges::copy(by_weight.values(), std::span(result).subspan(layer.offset).begin()).out;
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      *by_bias++ = std::reduce(sensitivity.col(unit).begin(), sensitivity.col(unit).end());
    }
    if (l == 0) break;
    sensitivity = product(sensitivity, transposed(weights(layer)));
    std::ranges::transform(sensitivity.values(), pass.slopes[l - 1].values(), sensitivity.data(), std::multiplies{});
  }
  return result;
}

void DenseNetwork::train(const Samples& training, const Samples& validation, const TrainingOptions& options,
                         Random& random) {
  Adam adam(parameters_.size());
  std::vector<double> best = parameters_;
  double least_error = mean_squared_error(validation);
  Matrix inputs(options.batch_size, training.inputs.cols());
  std::vector<double> targets(options.batch_size);
  for (std::size_t batch = 0; batch < options.batches; ++batch) {
    for (std::size_t i = 0; i < options.batch_size; ++i) {
      const std::size_t row = random.index(training.targets.size());
      targets[i] = training.targets[row];
      for (std::size_t col = 0; col < inputs.cols(); ++col) inputs(i, col) = training.inputs(row, col);
    }
    const double progress = static_cast<double>(batch) / static_cast<double>(options.batches);
    adam.step(parameters_, gradient({inputs, targets}), options.rate * (1 + std::cos(std::numbers::pi * progress)) / 2);
    if ((batch + 1) % options.check_every != 0 && batch + 1 != options.batches) continue;
    if (const double error = mean_squared_error(validation); error < least_error) {
      least_error = error;
      best = parameters_;
    }
  }
  parameters_ = std::move(best);
}

}  // namespace terracast
