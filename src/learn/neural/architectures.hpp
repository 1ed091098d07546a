#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "terracast/core/random.hpp"
#include "terracast/learn/sequence_network.hpp"

namespace terracast {

/// A network's tensors, in the order in which a pass asks for them. The first pass creates them: from the stored
/// weights, or else at random. LibTorch's own generator is shared by all threads, so nothing draws from it.
class Weights {
 public:
  explicit Weights(const SequenceNetwork& network) : stored_(network.weights), random_(network.options.seed) {}

  void rewind() { next_ = 0; }
  /// A learnt tensor that starts uniform within centre ± spread.
  [[nodiscard]] at::Tensor learnt(at::IntArrayRef shape, double spread, double centre = 0);
  /// A running statistic.
  [[nodiscard]] at::Tensor tracked(std::int64_t size, double start);
  [[nodiscard]] const std::vector<at::Tensor>& tensors() const { return tensors_; }
  [[nodiscard]] std::vector<float> flattened() const;

 private:
  at::Tensor next(at::IntArrayRef shape, double spread, double centre, bool is_learnt);

  std::span<const float> stored_;
  bool is_fitted_ = !stored_.empty();
  Random random_;
  std::vector<at::Tensor> tensors_;
  std::size_t next_ = 0;
};

/// From [case, step, input] to [case, output]. Training passes give a source for dropout and the samples of keys.
[[nodiscard]] at::Tensor run_network(const SequenceNetwork& network, Weights& weights, const at::Tensor& cases,
                                     Random* training);

}  // namespace terracast
