#pragma once

#include <optional>

#include "terracast/core/matrix.hpp"

/// Dense linear algebra on OpenBLAS. Every call runs on the calling thread alone, so results never depend on the
/// number of threads; parallelism belongs to the caller.
namespace terracast {

/// A B.
[[nodiscard]] Matrix product(MatrixView a, MatrixView b);
/// A' B.
[[nodiscard]] Matrix cross_product(MatrixView a, MatrixView b);
/// A' B for matrices of few columns, which the general kernel would spend longer repacking than multiplying.
[[nodiscard]] Matrix narrow_cross_product(MatrixView a, MatrixView b);
/// sum += factor A B.
void add_product(Matrix& sum, MatrixView a, MatrixView b, double factor = 1);
/// sum += A' A.
void add_gram(Matrix& sum, MatrixView a);
/// b' A b for each column b, with A symmetric.
[[nodiscard]] std::vector<double> quadratic_forms(MatrixView a, MatrixView b);

[[nodiscard]] Matrix transposed(MatrixView a);
[[nodiscard]] Matrix picked(MatrixView from, std::span<const std::size_t> rows, std::span<const std::size_t> columns);

/// The lower triangular L with L L' = A, from A's lower triangle; nothing if A is not positive definite.
[[nodiscard]] std::optional<Matrix> cholesky(Matrix a);
/// A lower triangular L with L L' = A' A, by Householder QR, which keeps the digits that forming A' A would lose.
/// A needs at least as many rows as columns.
[[nodiscard]] Matrix gram_factor(Matrix a);
/// Orthonormal columns that span those of A, which needs at least as many rows as columns.
[[nodiscard]] Matrix orthonormal_basis(Matrix a);
/// Moore and Penrose's, by singular value decomposition. Singular values within rounding of zero count as zero.
[[nodiscard]] Matrix pseudo_inverse(Matrix a);
/// As cholesky(), for a matrix stored by diagonals: band(d, j) is A(j + d, j).
[[nodiscard]] std::optional<Matrix> banded_cholesky(Matrix band);
/// Solves L L' x = b in place, with the factor from banded_cholesky().
void solve_banded(MatrixView factor, std::span<double> b);
struct Inverse {
  Matrix matrix;
  double log_determinant = 0;  ///< Of the matrix that was inverted.
};
/// Of a symmetric matrix; nothing if it is not positive definite.
[[nodiscard]] std::optional<Inverse> invert(Matrix a);
/// (L L')^-1, both triangles.
[[nodiscard]] Matrix inverse_from_factor(Matrix lower);
/// Solves L X = B.
[[nodiscard]] Matrix solve_lower(MatrixView lower, Matrix b);
/// Solves L' X = B.
[[nodiscard]] Matrix solve_lower_transposed(MatrixView lower, Matrix b);
/// Solves L L' X = B.
[[nodiscard]] Matrix solve_factored(MatrixView lower, Matrix b);

}  // namespace terracast
