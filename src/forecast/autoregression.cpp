#include "terracast/forecast/autoregression.hpp"

#include <cmath>
#include <utility>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

/// The regression's matrix [z(t-1) ... z(t-p) z(t)], for t from p on, without storing it.
class LagMatrix {
 public:
  LagMatrix(MatrixView values, std::size_t order) : values_(values), order_(order) {}

  [[nodiscard]] std::size_t rows() const { return values_.rows() - order_; }

  /// A lower triangular L with L L' = A' A. The normal equations are many times faster than QR, and serve unless the
  /// series is so smooth that they would lose half the digits.
  [[nodiscard]] Matrix factor() const {
    auto lower = cholesky(gram());
    if (lower && independent_columns(*lower, 1e-4) == lower->cols()) return *std::move(lower);
    Matrix whole(rows(), cols());
    for (std::size_t lag = 0; lag <= order_; ++lag) {
      whole.place(values_.row_range(order_ - lag, rows()), 0, index(lag, 0));
    }
    return gram_factor(std::move(whole));
  }

  /// How many leading columns each keep more than `fraction` of their length once the earlier ones are projected out.
  [[nodiscard]] static std::size_t independent_columns(const Matrix& lower, double fraction) {
    for (std::size_t i = 0; i < lower.rows(); ++i) {
      double squared_length = 0;
      for (std::size_t j = 0; j <= i; ++j) squared_length += lower(i, j) * lower(i, j);
      if (std::abs(lower(i, i)) <= fraction * std::sqrt(squared_length)) return i;
    }
    return lower.rows();
  }

 private:
  [[nodiscard]] std::size_t cols() const { return (order_ + 1) * values_.cols(); }
  [[nodiscard]] std::size_t index(std::size_t lag, std::size_t variable) const {
    return (lag == 0 ? order_ : lag - 1) * values_.cols() + variable;
  }

  /// Sums only the products with lag 0. Raising both lags by one moves the sum by a single term at each end.
  [[nodiscard]] Matrix gram() const {
    Matrix sums(cols(), cols());
    std::vector<double> shifted(order_ + 1);
    const std::size_t n = values_.rows();
    for (std::size_t u = 0; u < values_.cols(); ++u) {
      for (std::size_t v = 0; v < values_.cols(); ++v) {
        const auto a = values_.col(u);
        const auto b = values_.col(v);
        cross_correlate(a.subspan(order_), b, shifted);
        for (std::size_t gap = 0; gap <= order_; ++gap) {
          double sum = shifted[order_ - gap];
          for (std::size_t lag = 0; lag + gap <= order_; ++lag) {
            if (lag > 0) sum += a[order_ - lag] * b[order_ - lag - gap] - a[n - lag] * b[n - lag - gap];
            sums(index(lag, u), index(lag + gap, v)) = sums(index(lag + gap, v), index(lag, u)) = sum;
          }
        }
      }
    }
    return sums;
  }

  MatrixView values_;
  std::size_t order_;
};

/// @param projections  the factor's last m rows, transposed: rows p m onward hold what order p leaves unexplained.
std::size_t schwarz_order(MatrixView projections, std::size_t highest_order, double n) {
  const std::size_t m = projections.cols();
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t order = 1; order <= highest_order; ++order) {
    const MatrixView unexplained = projections.last_rows(projections.rows() - order * m);
    const auto root = cholesky(cross_product(unexplained, unexplained));
    if (!root) return order;
    double criterion = static_cast<double>(order * m * m) * std::log(n) / n;
    for (std::size_t v = 0; v < m; ++v) criterion += 2 * std::log((*root)(v, v));
    if (criterion < least) {
      least = criterion;
      best = order;
    }
  }
  return best;
}

}  // namespace

AutoregressiveModel::AutoregressiveModel(MatrixView values, std::size_t highest_order) {
  const std::size_t m = values.cols();
  highest_order = std::min(highest_order, values.rows() / (4 * m));
  coefficients_ = Matrix(0, m);
  if (highest_order == 0) return;
  const LagMatrix lags(values, highest_order);
  const Matrix lower = lags.factor();
  const Matrix projections = transposed(lower.view().last_rows(m));
  const std::size_t usable = std::min(highest_order, LagMatrix::independent_columns(lower, 1e-11) / m);
  const std::size_t size = m * schwarz_order(projections, usable, static_cast<double>(lags.rows()));
  coefficients_ = solve_lower_transposed(lower, Matrix(projections.view().row_range(0, size)));
}

double AutoregressiveModel::next(MatrixView past, std::size_t variable) const {
  // The newest lag comes last, so that the processor can start on a step before it has finished the one before.
  const auto weights = coefficients_.col(variable);
  const std::size_t m = past.cols();
  const std::size_t lags = order();
  double sum = 0;
  for (std::size_t u = 0; u < m; ++u) {
    const auto values = past.col(u);
    double part = 0;
    for (std::size_t end = weights.size(), t = values.size() - lags; end > 0; end -= m)
      part += weights[end - m + u] * values[t++];
    sum += part;
  }
  return sum;
}

Matrix AutoregressiveModel::forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const {
  Matrix path(order() + steps, coefficients_.cols());
  const MatrixView known = history.last(order()).values;
  path.place(known, order() - known.rows());
  for (std::size_t t = order(); t < path.rows(); ++t) {
    for (std::size_t v = 0; v < path.cols(); ++v) path(t, v) = next(path.view().row_range(0, t), v);
  }
  return Matrix(path.view().last_rows(steps));
}

}  // namespace terracast
