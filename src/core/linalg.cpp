#include "terracast/core/linalg.hpp"

#include <cblas.h>
#include <lapacke.h>

#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "terracast/core/lanes.hpp"
#include "terracast/core/one_thread.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

int size(std::size_t count) { return static_cast<int>(count); }
int leading(MatrixView a) { return std::max(size(a.stride()), 1); }

void multiply(Matrix& sum, CBLAS_TRANSPOSE transpose_a, MatrixView a, MatrixView b, double factor) {
  const OneThread guard;
  if (sum.cols() <= 2) {  // The matrix kernel would spend longer repacking A than multiplying.
    for (std::size_t c = 0; c < sum.cols(); ++c) {
      cblas_dgemv(CblasColMajor, transpose_a, size(a.rows()), size(a.cols()), factor, a.data(), leading(a),
                  b.col(c).data(), 1, 1, sum.col(c).data(), 1);
    }
    return;
  }
  cblas_dgemm(CblasColMajor, transpose_a, CblasNoTrans, size(sum.rows()), size(sum.cols()), size(b.rows()), factor,
              a.data(), leading(a), b.data(), leading(b), 1, sum.data(), leading(sum));
}

Matrix solve_triangular(MatrixView lower, CBLAS_TRANSPOSE transpose, Matrix b) {
  const OneThread guard;
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, transpose, CblasNonUnit, size(b.rows()), size(b.cols()), 1,
              lower.data(), leading(lower), b.data(), leading(b));
  return b;
}

void clear_upper_triangle(Matrix& a) {
  for (std::size_t c = 1; c < a.cols(); ++c) std::ranges::fill(a.col(c).first(c), 0.0);
}

}  // namespace

Matrix product(MatrixView a, MatrixView b) {
  Matrix result(a.rows(), b.cols());
  add_product(result, a, b);
  return result;
}

Matrix cross_product(MatrixView a, MatrixView b) {
  Matrix result(a.cols(), b.cols());
  multiply(result, CblasTrans, a, b, 1);
  return result;
}

TERRACAST_VECTORIZED Matrix narrow_cross_product(MatrixView a, MatrixView b) {
  constexpr std::size_t tile = 4;
  const std::size_t whole = a.rows() / lanes * lanes;
  Matrix result(a.cols(), b.cols());
  for (std::size_t t = 0; t < (a.cols() + tile - 1) / tile * ((b.cols() + tile - 1) / tile); ++t) {
    // A tile that overhangs the edge repeats the last column.
    std::array<std::size_t, tile> rows{};
    std::array<std::size_t, tile> cols{};
    for (std::size_t k = 0; k < tile; ++k) {
      rows[k] = std::min(t / ((b.cols() + tile - 1) / tile) * tile + k, a.cols() - 1);
      cols[k] = std::min(t % ((b.cols() + tile - 1) / tile) * tile + k, b.cols() - 1);
    }
    std::array<Lanes, tile * tile> sums{};
    for (std::size_t i = 0; i < whole; i += lanes) {
#pragma GCC unroll 16
      for (std::size_t k = 0; k < sums.size(); ++k) {
        Lanes left;
        Lanes right;
        std::memcpy(&left, &a.col(rows[k / tile])[i], sizeof left);
        std::memcpy(&right, &b.col(cols[k % tile])[i], sizeof right);
        sums[k] += left * right;
      }
    }
    for (std::size_t k = 0; k < sums.size(); ++k) {
      double total = 0;
      for (std::size_t lane = 0; lane < lanes; ++lane) total += sums[k][lane];
      for (std::size_t i = whole; i < a.rows(); ++i) total += a(i, rows[k / tile]) * b(i, cols[k % tile]);
      result(rows[k / tile], cols[k % tile]) = total;
    }
  }
  return result;
}

void add_product(Matrix& sum, MatrixView a, MatrixView b, double factor) { multiply(sum, CblasNoTrans, a, b, factor); }

void add_gram(Matrix& sum, MatrixView a) { multiply(sum, CblasTrans, a, a, 1); }

std::vector<double> quadratic_forms(MatrixView a, MatrixView b) {
  const OneThread guard;
  std::vector<double> diagonal(a.rows());
  for (std::size_t i = 0; i < diagonal.size(); ++i) diagonal[i] = a(i, i);
  // The lower triangle counts twice, which takes half the operations of a whole product.
  Matrix twice(b);
  cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size(b.rows()), size(b.cols()), 2,
              a.data(), leading(a), twice.data(), leading(twice));
  std::vector<double> forms(b.cols());
  for (std::size_t c = 0; c < b.cols(); ++c) {
    const auto column = twice.col(c);
    for (std::size_t i = 0; i < column.size(); ++i) column[i] -= diagonal[i] * b(i, c);
    forms[c] = dot(column, b.col(c));
  }
  return forms;
}

Matrix transposed(MatrixView a) {
  Matrix result(a.cols(), a.rows());
  for (std::size_t r = 0; r < a.rows(); ++r) {
    for (std::size_t c = 0; c < a.cols(); ++c) result(c, r) = a(r, c);
  }
  return result;
}

Matrix picked(MatrixView from, std::span<const std::size_t> rows, std::span<const std::size_t> columns) {
  Matrix result(rows.size(), columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    for (std::size_t r = 0; r < rows.size(); ++r) result(r, c) = from(rows[r], columns[c]);
  }
  return result;
}

std::optional<Matrix> cholesky(Matrix a) {
  const OneThread guard;
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', size(a.rows()), a.data(), leading(a)) != 0) return std::nullopt;
  clear_upper_triangle(a);
  return a;
}

Matrix gram_factor(Matrix a) {
  const OneThread guard;
  std::vector<double> reflector_scales(a.cols());
  LAPACKE_dgeqrf(LAPACK_COL_MAJOR, size(a.rows()), size(a.cols()), a.data(), leading(a), reflector_scales.data());
  Matrix lower = transposed(a.view().row_range(0, a.cols()));
  clear_upper_triangle(lower);
  return lower;
}

Matrix inverse_from_factor(Matrix lower) {
  const OneThread guard;
  LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', size(lower.rows()), lower.data(), leading(lower));
  for (std::size_t c = 1; c < lower.cols(); ++c) {
    for (std::size_t r = 0; r < c; ++r) lower(r, c) = lower(c, r);
  }
  return lower;
}

std::optional<Inverse> invert(Matrix a) {
  auto lower = cholesky(std::move(a));
  if (!lower) return std::nullopt;
  double log_determinant = 0;
  for (std::size_t i = 0; i < lower->rows(); ++i) log_determinant += 2 * std::log((*lower)(i, i));
  return Inverse{inverse_from_factor(*std::move(lower)), log_determinant};
}

Matrix solve_lower(MatrixView lower, Matrix b) { return solve_triangular(lower, CblasNoTrans, std::move(b)); }

Matrix solve_lower_transposed(MatrixView lower, Matrix b) { return solve_triangular(lower, CblasTrans, std::move(b)); }

Matrix solve_factored(MatrixView lower, Matrix b) {
  return solve_lower_transposed(lower, solve_lower(lower, std::move(b)));
}

Matrix orthonormal_basis(Matrix a) {
  const OneThread guard;
  std::vector<double> reflectors(a.cols());
  LAPACKE_dgeqrf(LAPACK_COL_MAJOR, size(a.rows()), size(a.cols()), a.data(), leading(a), reflectors.data());
  LAPACKE_dorgqr(LAPACK_COL_MAJOR, size(a.rows()), size(a.cols()), size(a.cols()), a.data(), leading(a),
                 reflectors.data());
  return a;
}

Matrix pseudo_inverse(Matrix a) {
  const OneThread guard;
  const std::size_t rank = std::min(a.rows(), a.cols());
  Matrix left(a.rows(), rank);
  Matrix right(rank, a.cols());
  std::vector<double> singular(rank);
  if (LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', size(a.rows()), size(a.cols()), a.data(), leading(a), singular.data(),
                     left.data(), leading(left), right.data(), leading(right)) != 0) {
    return {a.cols(), a.rows(), missing};
  }
  const double floor =
      singular.front() * std::numeric_limits<double>::epsilon() * static_cast<double>(std::max(a.rows(), a.cols()));
  for (std::size_t k = 0; k < rank; ++k) scale(left.col(k), singular[k] > floor ? 1 / singular[k] : 0);
  return transposed(product(left, right));
}

std::optional<Matrix> banded_cholesky(Matrix band) {
  const OneThread guard;
  if (LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', size(band.cols()), size(band.rows()) - 1, band.data(),
                          leading(band)) != 0)
    return std::nullopt;
  return band;
}

void solve_banded(MatrixView factor, std::span<double> b) {
  const OneThread guard;
  LAPACKE_dpbtrs_work(LAPACK_COL_MAJOR, 'L', size(b.size()), size(factor.rows()) - 1, 1, factor.data(), leading(factor),
                      b.data(), size(b.size()));
}

}  // namespace terracast
