#include "plugin.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/mse_loss.h>
#include <c10/core/GradMode.h>
#include <omp.h>

#include "architectures.hpp"
#include "terracast/core/indices.hpp"

namespace terracast {
namespace {

constexpr std::size_t batch_size = 64;

/// LibTorch takes its thread count from the caller's OpenMP setting, and changes it when a thread first calls.
class OneThread {
 public:
  OneThread() {
    std::ignore = at::get_num_threads();
    omp_set_num_threads(1);
  }
  ~OneThread() { omp_set_num_threads(previous_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int previous_ = omp_get_max_threads();
};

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
      moments_[t].resize(static_cast<std::size_t>(gradient.numel()));
      for (auto& [mean, square] : moments_[t]) {
        mean += 0.1F * (*slope - mean);
        square += 0.001F * (*slope * *slope - square);
        *weight = keep * *weight - stride * mean / (std::sqrt(unbias * square) + 1e-8F);
        ++slope;
        ++weight;
      }
    }
  }

 private:
  int steps_ = 0;
  std::vector<std::vector<std::pair<float, float>>> moments_;
};

void train(SequenceNetwork& network, MatrixView cases, MatrixView targets) {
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
Matrix predict(const SequenceNetwork& network, MatrixView cases) {
  const OneThread guard;
  const c10::NoGradGuard no_gradients;
  Weights weights(network);
  Matrix result(cases.rows(), static_cast<std::size_t>(network.outputs));
  for (std::size_t row = 0; row < cases.rows(); ++row) {
    const at::Tensor out = run_network(network, weights, windows(network, cases, {&row, 1}), nullptr).contiguous();
    for (std::size_t col = 0; col < result.cols(); ++col) result(row, col) = out.data_ptr<float>()[col];
  }
  return result;
}

}  // namespace
}  // namespace terracast

extern "C"
    [[gnu::visibility("default")]] const terracast::NeuralPlugin terracast_neural{terracast::train, terracast::predict};
