#include "plugin.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/mse_loss.h>
#include <c10/core/GradMode.h>

#include "architectures.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/one_thread.hpp"

namespace terracast {
namespace {

constexpr std::size_t batch_size = 64;

/// LibTorch changes a thread's OpenMP setting when that thread first calls it, so that must come before a OneThread.
void start_libtorch() {
  const OneThread restores;
  std::ignore = at::get_num_threads();
}

at::Tensor gather(MatrixView matrix, std::span<const std::size_t> rows) {
  at::Tensor tensor = at::empty({std::ssize(rows), static_cast<std::int64_t>(matrix.cols())});
  auto* out = tensor.data_ptr<float>();
  for (const std::size_t row : rows) {
    for (std::size_t col = 0; col < matrix.cols(); ++col) *out++ = static_cast<float>(matrix(row, col));
  }
  return tensor;
}

at::Tensor windows(const SequenceNetwork& network, MatrixView cases, std::span<const std::size_t> rows) {
  return gather(cases, rows).view({-1, network.options.window, network.inputs});
}

/// Loshchilov and Hutter (2019), with a decay of 0.01.
class AdamW {
 public:
  /// Applies the gradients and clears them.
  void step(const std::vector<at::Tensor>& tensors, double rate) {
    ++steps_;
    const auto stride = static_cast<float>(rate / (1 - std::pow(0.9, steps_)));
    const auto unbias = static_cast<float>(1 / (1 - std::pow(0.999, steps_)));
    const auto keep = static_cast<float>(1 - 0.01 * rate);
    moments_.resize(tensors.size());
    for (std::size_t t = 0; t < tensors.size(); ++t) {
      if (!tensors[t].requires_grad()) continue;
      const at::Tensor gradient = std::exchange(tensors[t].mutable_grad(), {}).contiguous();
      const auto* slope = gradient.data_ptr<float>();
      auto* weight = tensors[t].data_ptr<float>();
      const auto count = static_cast<std::size_t>(gradient.numel());
      moments_[t].resize(2 * count);
      float* mean = moments_[t].data();
      float* square = mean + count;
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        mean[i] += 0.1F * (slope[i] - mean[i]);
        square[i] += 0.001F * (slope[i] * slope[i] - square[i]);
        weight[i] = keep * weight[i] - stride * mean[i] / (std::sqrt(unbias * square[i]) + 1e-8F);
      }
    }
  }

 private:
  int steps_ = 0;
  /// For each tensor, the means of its gradients, then those of their squares.
  std::vector<std::vector<float>> moments_;
};

void train(SequenceNetwork& network, MatrixView cases, MatrixView targets, void (*check_for_stop)()) {
  start_libtorch();
  const OneThread guard;
  const c10::AutoGradMode with_gradients(true);
  const SequenceOptions& options = network.options;
  Weights weights(network);
  AdamW optimizer;
  Random random(derive_seed(options.seed, 1));
  std::vector<std::size_t> order = first_indices(cases.rows());
  const std::size_t batches = (order.size() + batch_size - 1) / batch_size;
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.index(i)]);
    const double rate = options.rate * (1 + std::cos(std::numbers::pi * epoch / options.epochs)) / 2;
    // Batches of equal size: a last one of a few cases would jolt the weights and the batch norm.
    for (std::size_t batch = 0; batch < batches; ++batch) {
      check_for_stop();
      const std::size_t first = batch * order.size() / batches;
      const auto rows = std::span(order).subspan(first, (batch + 1) * order.size() / batches - first);
      at::mse_loss(run_network(network, weights, windows(network, cases, rows), &random), gather(targets, rows))
          .backward();
      optimizer.step(weights.tensors(), rate);
    }
  }
  network.weights = weights.flattened();
}

/// One case at a time, since the order of a product's sums depends on a row's place in its batch.
Matrix predict(const SequenceNetwork& network, MatrixView cases, void (*check_for_stop)()) {
  start_libtorch();
  const OneThread guard;
  const c10::NoGradGuard no_gradients;
  Weights weights(network);
  Matrix result(cases.rows(), static_cast<std::size_t>(network.outputs));
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    check_for_stop();
    const at::Tensor out = run_network(network, weights, windows(network, cases, {&row, 1}), nullptr).contiguous();
    for (std::size_t col = 0; col < result.cols(); ++col) result(row, col) = out.data_ptr<float>()[col];
  }
  return result;
}

}  // namespace
}  // namespace terracast

extern "C"
    [[gnu::visibility("default")]] const terracast::NeuralPlugin terracast_neural{terracast::train, terracast::predict};
