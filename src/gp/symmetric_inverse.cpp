#include "symmetric_inverse.hpp"

#include <array>
#include <cmath>

#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

constexpr std::size_t side = 8;
constexpr std::size_t most_swept = 400;  // Rows; a larger matrix leaves the cache at every update.

struct alignas(64) Block {
  std::array<std::array<double, side>, side> columns;

  [[nodiscard]] double& operator()(std::size_t row, std::size_t col) { return columns[col][row]; }
  [[nodiscard]] double operator()(std::size_t row, std::size_t col) const { return columns[col][row]; }
};

[[gnu::always_inline]] inline Block flipped(const Block& block) {
  Block result;
  for (std::size_t c = 0; c < side; ++c) {
    for (std::size_t r = 0; r < side; ++r) result(r, c) = block(c, r);
  }
  return result;
}

Block diagonal_block(double value) {
  Block result{};
  for (std::size_t c = 0; c < side; ++c) result(c, c) = value;
  return result;
}

/// The blocks on and below the diagonal of a symmetric matrix, which is padded with the identity.
class Triangle {
 public:
  explicit Triangle(std::size_t rows) : size_((rows + side - 1) / side), blocks_(size_ * (size_ + 1) / 2) {
    for (std::size_t i = 0; i < size_; ++i) (*this)(i, i) = diagonal_block(1);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Block& operator()(std::size_t i, std::size_t j) { return blocks_[i * (i + 1) / 2 + j]; }

 private:
  std::size_t size_;
  std::vector<Block> blocks_;
};

TERRACAST_VECTORIZED void pack(const Matrix& a, Triangle& blocks) {
  for (std::size_t c = 0; c < a.cols(); ++c) {
    std::size_t first = c / side * side;
    for (; first + side <= a.rows(); first += side) {
      std::copy_n(&a.col(c)[first], side, blocks(first / side, c / side).columns[c % side].begin());
    }
    for (std::size_t r = first; r < a.rows(); ++r) blocks(r / side, c / side)(r % side, c % side) = a(r, c);
  }
}

TERRACAST_VECTORIZED void unpack_negated(Triangle& blocks, Matrix& a) {
  for (std::size_t j = 0; j < blocks.size(); ++j) {
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const Block block = i >= j ? blocks(i, j) : flipped(blocks(j, i));
      const std::size_t rows = std::min(side, a.rows() - i * side);
      for (std::size_t c = 0; c < std::min(side, a.cols() - j * side); ++c) {
        double* const out = &a(i * side, j * side + c);
#pragma omp simd
        for (std::size_t r = 0; r < side; ++r) {
          if (r < rows) out[r] = -block(r, c);
        }
      }
    }
  }
}

/// Makes the block its lower Cholesky factor, with the reciprocals on the diagonal. Returns the factor's determinant,
/// or NaN if there is none.
[[gnu::always_inline]] inline double factorize(Block& pivot) {
  double determinant = 1;
#pragma GCC unroll 8
  for (std::size_t c = 0; c < side; ++c) {
    const double root = std::sqrt(pivot(c, c));
    const double reciprocal = 1 / root;
    determinant *= root;
    for (std::size_t r = c + 1; r < side; ++r) pivot(r, c) *= reciprocal;
    for (std::size_t later = c + 1; later < side; ++later) {
      for (std::size_t r = later; r < side; ++r) pivot(r, later) -= pivot(r, c) * pivot(later, c);
    }
    pivot(c, c) = reciprocal;
  }
  return determinant;
}

/// block = block L^-T, with L from factorize().
[[gnu::always_inline]] inline void divide(Block& block, const Block& factor) {
#pragma omp simd
  for (std::size_t r = 0; r < side; ++r) {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < side; ++c) {
      double rest = block(r, c);
#pragma GCC unroll 8
      for (std::size_t d = 0; d < c; ++d) rest -= block(r, d) * factor(c, d);
      block(r, c) = rest * factor(c, c);
    }
  }
}

/// target -= left right'.
[[gnu::always_inline]] inline void subtract_product(Block& target, const Block& left, const Block& right) {
#pragma omp simd
  for (std::size_t r = 0; r < side; ++r) {
#pragma GCC unroll 8
    for (std::size_t c = 0; c < side; ++c) {
      double rest = target(r, c);
#pragma GCC unroll 8
      for (std::size_t d = 0; d < side; ++d) rest -= left(r, d) * right(c, d);
      target(r, c) = rest;
    }
  }
}

/// Sweeps each block of rows in turn, which leaves minus the inverse. Returns the log-determinant, which is not finite
/// unless the matrix is positive definite.
TERRACAST_VECTORIZED double sweep(Triangle& a) {
  double log_determinant = 0;
  std::vector<Block> panel(a.size());
  for (std::size_t k = 0; k < a.size(); ++k) {
    Block pivot = a(k, k);
    log_determinant += 2 * std::log(factorize(pivot));
    // With row and column k cleared and -I in the pivot's place, one update serves the whole matrix.
    a(k, k) = diagonal_block(-1);
    for (std::size_t i = 0; i < a.size(); ++i) {
      Block& stored = i >= k ? a(i, k) : a(k, i);
      panel[i] = i >= k ? stored : flipped(stored);
      stored = {};
      divide(panel[i], pivot);
    }
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Block left = panel[i];
      for (std::size_t j = 0; j <= i; ++j) subtract_product(a(i, j), left, panel[j]);
    }
  }
  return log_determinant;
}

}  // namespace

std::optional<Inverse> invert_covariance(Matrix a) {
  if (a.rows() > most_swept) return invert(std::move(a));
  Triangle blocks(a.rows());
  pack(a, blocks);
  const double log_determinant = sweep(blocks);
  if (!std::isfinite(log_determinant)) return std::nullopt;
  unpack_negated(blocks, a);
  return Inverse{std::move(a), log_determinant};
}

}  // namespace terracast
