#pragma once

#include <cstddef>

namespace terracast {

/// Eight doubles, for kernels marked TERRACAST_VECTORIZED: one register with AVX-512, several with less.
using Lanes [[gnu::vector_size(64)]] = double;
inline constexpr std::size_t lanes = sizeof(Lanes) / sizeof(double);

}  // namespace terracast
