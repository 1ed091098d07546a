#pragma once

#include <ATen/core/Tensor.h>

#include "terracast/learn/attention.hpp"

/// Steps that LibTorch differentiates through, but whose arithmetic is ours: its own is slow on matrices this small.
namespace terracast {

/// x matrix' + bias, along the last axis of x.
[[nodiscard]] at::Tensor affine(const at::Tensor& x, const at::Tensor& matrix, const at::Tensor& bias);

[[nodiscard]] at::Tensor attention(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values,
                                   const AttentionShape& shape);

}  // namespace terracast
