#pragma once

#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// The inverse of K + D, given Q = K^-1, where the diagonal D is zero at all but a few sites.
///
/// A network's covariance stays the same from epoch to epoch, while the stations that are absent, stale or bad change.
/// By Woodbury's identity, (K + D)^-1 = Q - Q_w (Q_ww + D_w^-1)^-1 Q_w', so an epoch costs only as much as its weak
/// sites.
class Weakened {
 public:
  /// @param precision  Q; it must outlive this.
  /// @param extra      the diagonal of D. Infinity removes a site.
  Weakened(MatrixView precision, std::span<const double> extra);

  /// (K + D)^-1 y, from Q y. Any finite y will do at a removed site.
  [[nodiscard]] Matrix weights(Matrix precise) const;
  /// For the given columns Q k of `precise`, how much smaller k' (K + D)^-1 k is than k' Q k.
  [[nodiscard]] std::vector<double> losses(MatrixView precise, std::span<const std::size_t> columns) const;
  /// The diagonal of (K + D)^-1.
  [[nodiscard]] std::vector<double> diagonal() const;

  [[nodiscard]] const std::vector<std::size_t>& sites() const { return sites_; }
  /// The lower Cholesky factor of Q_ww + D_w^-1.
  [[nodiscard]] const Matrix& factor() const { return factor_; }

 private:
  MatrixView precision_;
  std::vector<std::size_t> sites_;
  Matrix factor_;
};

/// Weakened::losses() for fixed columns k and many D. A row of Q k is found only once its site is weak.
class Losses {
 public:
  /// @param precision, cross  Q, and the sites' covariances with the quantities; both must outlive this.
  Losses(MatrixView precision, MatrixView cross) : precision_(precision), cross_(cross), rows_(cross.rows()) {}

  [[nodiscard]] std::vector<double> of(const Weakened& epoch, std::span<const std::size_t> columns);

 private:
  MatrixView precision_;
  MatrixView cross_;
  std::vector<std::vector<double>> rows_;
};

}  // namespace terracast
