#include "local_line.hpp"

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/forecast/harmonics.hpp"
#include "trend.hpp"

namespace terracast::eop {
namespace {

/// Weighted least squares, with time counted from the last row so that one design serves every length.
class LineFit {
 public:
  LineFit(double memory, std::size_t window)
      : design_(harmonic_design({}, 1 - static_cast<double>(window), window)), weighted_(design_) {
    const std::vector<double> weights = fading_weights(window, memory);
    for (std::size_t col = 0; col < weighted_.cols(); ++col) multiply(weighted_.col(col), weights);
  }

  /// (A' W A)^-1 for a history of this many rows.
  [[nodiscard]] Matrix covariance(std::size_t rows) const {
    return pseudo_inverse(cross_product(weighted_.view().last_rows(rows), design_.view().last_rows(rows)));
  }

  /// The line through a history that ends with `last_days`, and whose earlier days have no line left in them.
  [[nodiscard]] Trend operator()(MatrixView covariance, SeriesView last_days) const {
    const Matrix sums = cross_product(weighted_.view().last_rows(last_days.size()), last_days.values);
    return {{}, last_days.end(), product(covariance, sums)};
  }

 private:
  Matrix design_;
  Matrix weighted_;
};

/// For a training history from which the line has been removed.
std::unique_ptr<Forecaster> kept_up_to_date(std::shared_ptr<const LineFit> fit,
                                            std::unique_ptr<Forecaster> forecaster) {
  return forecaster_from([fit = std::move(fit), forecaster = std::move(forecaster)](SeriesView training) {
    return [fit, covariance = fit->covariance(training.size()), fitted = training.end(),
            model = forecaster->fit(training)](SeriesView history, SeriesView known_future, std::size_t steps) {
      const Trend change = (*fit)(covariance, history.last(history.size() - history.until(fitted).size()));
      return change.forecast(*model, history, known_future, steps);
    };
  });
}

}  // namespace

std::unique_ptr<Forecaster> around_local_line(double memory, std::size_t window, std::size_t lookback,
                                              std::unique_ptr<Forecaster> of_residual) {
  const auto fit = std::make_shared<const LineFit>(memory, window);
  return detrended([fit](SeriesView history) { return (*fit)(fit->covariance(history.size()), history); }, lookback,
                   kept_up_to_date(fit, std::move(of_residual)));
}

}  // namespace terracast::eop
