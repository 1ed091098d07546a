#include "layers.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <torch/csrc/autograd/custom_function.h>

#include "terracast/learn/small_product.hpp"

namespace terracast {
namespace {

using at::Tensor;

struct AffineShape {
  std::size_t outputs, inputs, rows;

  AffineShape(const Tensor& x, const Tensor& matrix)
      : outputs(static_cast<std::size_t>(matrix.size(0))),
        inputs(static_cast<std::size_t>(matrix.size(1))),
        rows(static_cast<std::size_t>(x.numel()) / inputs) {}
};

TERRACAST_VECTORIZED void add_to_rows(const float* offsets, std::size_t cols, std::size_t rows, float* out) {
  for (std::size_t row = 0; row < rows; ++row, out += cols) {
#pragma omp simd simdlen(16)
    for (std::size_t col = 0; col < cols; ++col) out[col] += offsets[col];
  }
}

Tensor apply_affine(const Tensor& x, const Tensor& matrix, const Tensor& bias) {
  const auto [outputs, inputs, rows] = AffineShape(x, matrix);
  at::DimVector sizes(x.sizes());
  sizes.back() = matrix.size(0);
  Tensor result = at::empty(sizes);
  auto* out = result.data_ptr<float>();
  std::vector<float> turned(outputs * inputs);
  transpose(matrix.data_ptr<float>(), outputs, inputs, inputs, turned.data());
  compute({rows, outputs, inputs, x.data_ptr<float>(), inputs, 1, turned.data(), outputs, out, outputs});
  add_to_rows(bias.data_ptr<float>(), outputs, rows, out);
  return result;
}

struct AffineStep : torch::autograd::Function<AffineStep> {
  static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& x, const Tensor& matrix,
                        const Tensor& bias) {
    context->save_for_backward({x, matrix});
    return apply_affine(x, matrix, bias);
  }

  static std::vector<Tensor> backward(torch::autograd::AutogradContext* context, const std::vector<Tensor>& of_out) {
    const std::vector<Tensor> in = context->get_saved_variables();
    const auto [outputs, inputs, rows] = AffineShape(in[0], in[1]);
    const Tensor packed = of_out[0].contiguous();
    const auto* slopes = packed.data_ptr<float>();
    std::vector gradients{Tensor(), at::empty(in[1].sizes()), at::empty({in[1].size(0)})};
    if (context->needs_input_grad(0)) {
      gradients[0] = at::empty(in[0].sizes());
      compute({rows, inputs, outputs, slopes, outputs, 1, in[1].data_ptr<float>(), inputs,
               gradients[0].data_ptr<float>(), inputs});
    }
    compute({outputs, inputs, rows, slopes, 1, outputs, in[0].data_ptr<float>(), inputs, gradients[1].data_ptr<float>(),
             inputs});
    const float one = 1;
    compute({1, outputs, rows, &one, 0, 0, slopes, outputs, gradients[2].data_ptr<float>(), outputs});
    return gradients;
  }
};

struct AttentionStep : torch::autograd::Function<AttentionStep> {
  struct State : torch::CustomClassHolder {
    explicit State(const AttentionShape& shape) : attention(shape) {}
    Attention attention;
  };

  static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& queries, const Tensor& keys,
                        const Tensor& values, const AttentionShape& shape) {
    auto state = c10::make_intrusive<State>(shape);
    Tensor out = at::empty_like(queries);
    state->attention.forward(queries.data_ptr<float>(), keys.data_ptr<float>(), values.data_ptr<float>(),
                             out.data_ptr<float>());
    context->save_for_backward({queries, keys, values});
    context->saved_data["state"] = c10::IValue::make_capsule(std::move(state));
    return out;
  }

  static std::vector<Tensor> backward(torch::autograd::AutogradContext* context, const std::vector<Tensor>& of_out) {
    const std::vector<Tensor> in = context->get_saved_variables();
    std::vector gradients{at::empty_like(in[0]), at::empty_like(in[1]), at::empty_like(in[2]), Tensor()};
    dynamic_cast<const State&>(*context->saved_data["state"].toCapsule())
        .attention.backward(
            in[0].data_ptr<float>(), in[1].data_ptr<float>(), in[2].data_ptr<float>(),
            of_out[0].contiguous().data_ptr<float>(),
            {gradients[0].data_ptr<float>(), gradients[1].data_ptr<float>(), gradients[2].data_ptr<float>()});
    return gradients;
  }
};

}  // namespace

Tensor affine(const Tensor& x, const Tensor& matrix, const Tensor& bias) {
  if (!c10::GradMode::is_enabled()) return apply_affine(x.contiguous(), matrix, bias);
  return AffineStep::apply(x.contiguous(), matrix, bias);
}

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionShape& shape) {
  return AttentionStep::apply(queries, keys, values, shape);
}

}  // namespace terracast
