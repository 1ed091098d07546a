#include "architectures.hpp"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include "layers.hpp"
#include "terracast/core/error.hpp"

namespace terracast {
namespace {

using at::Tensor;

std::span<float> numbers_of(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

Tensor linear(Weights& weights, const Tensor& x, std::int64_t outputs) {
  const double spread = 1 / std::sqrt(x.size(-1));
  const Tensor matrix = weights.learnt({outputs, x.size(-1)}, spread);
  return affine(x, matrix, weights.learnt({outputs}, spread));
}

Tensor lstm(const SequenceNetwork& network, Weights& weights, const Tensor& cases, bool training) {
  const std::int64_t units = network.options.width;
  const double spread = 1 / std::sqrt(units);
  const std::vector gates{weights.learnt({4 * units, network.inputs}, spread),
                          weights.learnt({4 * units, units}, spread), weights.learnt({4 * units}, spread),
                          weights.learnt({4 * units}, spread)};
  const Tensor rest = at::zeros({1, cases.size(0), units});
  const Tensor last_state = std::get<1>(at::lstm(cases, {rest, rest}, gates, true, 1, 0, training, false, true));
  return linear(weights, last_state.squeeze(0), network.outputs);
}

/// One pass through the Informer. Tensors are [case, step, channel].
class Informer {
 public:
  Informer(const SequenceNetwork& network, Weights& weights, Random* training)
      : options_(network.options),
        outputs_(network.outputs),
        weights_(&weights),
        training_(training != nullptr),
        random_(training_ ? training->next() : options_.seed) {}

  Tensor run(const Tensor& cases) {
    const Tensor memory = encode(distil(encode(embed(cases))));
    const Tensor placeholders = at::zeros({cases.size(0), outputs_ - 1, cases.size(2)});
    Tensor x = embed(at::cat({cases.slice(1, -options_.label - 1), placeholders}, 1));
    // From here on no step affects another, so only the placeholders are carried.
    x = add_and_norm(x.slice(1, -outputs_), attend(x, x, options_.sparsity, true).slice(1, -outputs_));
    x = feed_forward(add_and_norm(x, attend(x, memory, 0, false)));
    return linear(*weights_, x, 1).squeeze(2);
  }

 private:
  /// Circular, of width 3.
  Tensor convolve(const Tensor& x) {
    return linear(*weights_, at::cat({x.roll(1, 1), x, x.roll(-1, 1)}, 2), options_.width);
  }

  Tensor embed(const Tensor& cases) {
    const Tensor positions = at::empty({cases.size(1), options_.width});
    auto codes = positions.accessor<float, 2>();
    for (int channel = 0; channel < options_.width; ++channel) {
      const float frequency =
          std::pow(1e4F, static_cast<float>(channel % 2 - channel) / static_cast<float>(options_.width));
      for (std::int64_t step = 0; step < cases.size(1); ++step) {
        const float angle = static_cast<float>(step) * frequency;
        codes[step][channel] = channel % 2 == 0 ? std::sin(angle) : std::cos(angle);
      }
    }
    return convolve(cases) + positions;
  }

  Tensor attend(const Tensor& x, const Tensor& memory, int sparsity, bool causal) {
    const auto length = [](const Tensor& tensor, int axis) { return static_cast<int>(tensor.size(axis)); };
    const Tensor queries = linear(*weights_, x, options_.width);
    const Tensor keys = linear(*weights_, memory, options_.width);
    const Tensor values = linear(*weights_, memory, options_.width);
    const AttentionShape shape{length(x, 0),   options_.heads, length(x, 1), length(memory, 1),
                               options_.width, causal,         sparsity,     random_.next()};
    return linear(*weights_, attention(queries, keys, values, shape), options_.width);
  }

  Tensor add_and_norm(const Tensor& x, const Tensor& change) {
    const Tensor gain = weights_->learnt({options_.width}, 0, 1);
    const Tensor sum = training_ ? at::addcmul(x, change, dropout_mask(x)) : x + change;
    return at::layer_norm(sum, {options_.width}, gain, weights_->learnt({options_.width}, 0));
  }

  /// Jumps from one dropped element to the next, by geometric draws.
  Tensor dropout_mask(const Tensor& like) {
    Tensor mask = at::full(like.sizes(), 1 / (1 - options_.dropout));
    if (options_.dropout <= 0) return mask;
    const std::span<float> kept = numbers_of(mask);
    const double log_keep = std::log1p(-options_.dropout);
    for (std::size_t at = 0;; ++at) {
      at += static_cast<std::size_t>(std::min(std::log(1 - random_.uniform()) / log_keep, 1e9));
      if (at >= kept.size()) return mask;
      kept[at] = 0;
    }
  }

  Tensor feed_forward(const Tensor& x) {
    const Tensor hidden = at::gelu(linear(*weights_, x, std::int64_t{2} * options_.width));
    return add_and_norm(x, linear(*weights_, hidden, options_.width));
  }

  Tensor encode(const Tensor& x) { return feed_forward(add_and_norm(x, attend(x, x, options_.sparsity, false))); }

  /// Halves the length. ELU rises, so it can follow the pooling, on half the steps.
  Tensor distil(const Tensor& x) {
    const std::vector norm{weights_->learnt({options_.width}, 0, 1), weights_->learnt({options_.width}, 0),
                           weights_->tracked(options_.width, 0), weights_->tracked(options_.width, 1)};
    const Tensor normed =
        at::batch_norm(convolve(x).flatten(0, 1), norm[0], norm[1], norm[2], norm[3], training_, 0.1, 1e-5, false);
    const Tensor image = normed.view({x.size(0), 1, x.size(1), options_.width}).permute({0, 3, 1, 2});
    return at::elu(at::max_pool2d(image, {1, 3}, {1, 2}, {0, 1}).permute({0, 2, 3, 1}).squeeze(1));
  }

  SequenceOptions options_;
  std::int64_t outputs_;
  Weights* weights_;
  bool training_;
  Random random_;
};

}  // namespace

Tensor Weights::next(at::IntArrayRef shape, double spread, double centre, bool is_learnt) {
  if (next_ == tensors_.size()) {
    const Tensor tensor = at::empty(shape);
    const std::span<float> numbers = numbers_of(tensor);
    if (is_fitted_) {
      if (stored_.size() < numbers.size())
        throw InputError("the saved model is damaged: a network has too few weights");
      std::ranges::copy(stored_.first(numbers.size()), numbers.begin());
      stored_ = stored_.subspan(numbers.size());
    } else {
      for (float& number : numbers) number = static_cast<float>(centre + random_.uniform(-spread, spread));
    }
    tensors_.push_back(tensor.set_requires_grad(is_learnt));
  }
  return tensors_[next_++];
}

Tensor Weights::learnt(at::IntArrayRef shape, double spread, double centre) {
  return next(shape, spread, centre, true);
}

Tensor Weights::tracked(std::int64_t size, double start) { return next({size}, 0, start, false); }

std::vector<float> Weights::flattened() const {
  std::vector<float> all;
  for (const Tensor& tensor : tensors_) all.append_range(numbers_of(tensor));
  return all;
}

Tensor run_network(const SequenceNetwork& network, Weights& weights, const Tensor& cases, Random* training) {
  weights.rewind();
  if (network.options.architecture == Architecture::lstm) return lstm(network, weights, cases, training != nullptr);
  return Informer(network, weights, training).run(cases);
}

}  // namespace terracast
