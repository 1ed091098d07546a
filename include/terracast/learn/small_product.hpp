#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "terracast/core/vectorized.hpp"

/// Products of the small single-precision matrices in a network, which BLAS would spend longer repacking than
/// multiplying.
namespace terracast {

/// out = A B. The rows of B and of `out` are contiguous; A may be read either way round.
struct SmallProduct {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t terms = 0;
  const float* a = nullptr;
  std::size_t a_row_step = 0;
  std::size_t a_term_step = 0;
  const float* b = nullptr;
  std::size_t b_step = 0;
  float* out = nullptr;
  std::size_t out_step = 0;
};

namespace small_product {

template <std::size_t Rows, std::size_t Cols>
[[gnu::always_inline]] inline void tile(const SmallProduct& p, std::size_t row, std::size_t col) {
  std::array<std::array<float, Cols>, Rows> sums{};
  for (std::size_t term = 0; term < p.terms; ++term) {
    const float* b = p.b + term * p.b_step + col;
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
      const float a = p.a[(row + r) * p.a_row_step + term * p.a_term_step];
#pragma omp simd
      for (std::size_t c = 0; c < Cols; ++c) sums[r][c] += a * b[c];
    }
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Rows; ++r) {
    float* out = p.out + (row + r) * p.out_step + col;
#pragma omp simd
    for (std::size_t c = 0; c < Cols; ++c) out[c] = sums[r][c];
  }
}

/// A last tile that would overhang moves back, and repeats part of the one before.
template <std::size_t Rows, std::size_t Cols>
[[gnu::always_inline]] inline void tiles(const SmallProduct& p) {
  for (std::size_t row = 0; row < p.rows; row += Rows) {
    for (std::size_t col = 0; col < p.cols; col += Cols)
      tile<Rows, Cols>(p, std::min(row, p.rows - Rows), std::min(col, p.cols - Cols));
  }
}

template <std::size_t Rows, std::size_t Cols>
[[gnu::always_inline]] inline void with_widest_tiles(const SmallProduct& p) {
  if (p.cols < Cols) {
    if constexpr (Cols > 1) with_widest_tiles<4, (Cols > 4 ? Cols / 2 : 1)>(p);
  } else if (p.rows < Rows) {
    tiles<1, Cols>(p);
  } else {
    tiles<Rows, Cols>(p);
  }
}

}  // namespace small_product

TERRACAST_VECTORIZED inline void compute(const SmallProduct& product) {
  small_product::with_widest_tiles<3, 32>(product);
}

/// Writes the transpose of a matrix whose rows are `step` apart.
inline void transpose(const float* from, std::size_t rows, std::size_t cols, std::size_t step, float* to) {
  for (std::size_t col = 0; col < cols; ++col) {
    for (std::size_t row = 0; row < rows; ++row) *to++ = from[row * step + col];
  }
}

}  // namespace terracast
