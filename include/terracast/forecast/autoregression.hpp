#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast {

/// The recursion z(t) = B1 z(t-1) + ... + Bp z(t-p) on m variables.
class AutoregressiveModel final : public Model {
 public:
  /// Least squares with no intercept, on values without gaps. The order minimises Schwarz's criterion
  /// ln det(S/N) + p m^2 ln(N)/N, with all orders scored on the same N rows from one factorisation.
  /// `highest_order` is lowered to a quarter of the rows per variable, and to the first order that fits exactly.
  AutoregressiveModel(MatrixView values, std::size_t highest_order);

  [[nodiscard]] std::size_t order() const { return coefficients_.rows() / coefficients_.cols(); }
  /// Row (k - 1) m + u, column v: the weight of variable u at lag k in variable v.
  [[nodiscard]] const Matrix& coefficients() const { return coefficients_; }
  /// The one-step prediction of a variable from the last rows of `past`.
  [[nodiscard]] double next(MatrixView past, std::size_t variable) const;

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override;

 private:
  Matrix coefficients_;
};

/// Multivariate autoregression (MAR) of a zero-mean series without gaps.
class Autoregression final : public Forecaster {
 public:
  explicit Autoregression(std::size_t highest_order) : highest_order_(highest_order) {}
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<AutoregressiveModel>(history.values, highest_order_);
  }

 private:
  std::size_t highest_order_;
};

}  // namespace terracast
