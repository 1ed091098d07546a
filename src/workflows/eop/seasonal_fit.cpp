#include "seasonal_fit.hpp"

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

constexpr std::size_t line_terms = 2;

std::vector<double> weights_of(const SeasonalFit::Settings& settings, std::size_t rows) {
  std::vector<double> weights = fading_weights(rows, settings.memory);
  for (std::size_t row = 0; row < rows && static_cast<double>(row) < settings.taper; ++row) {
    const double share = (static_cast<double>(row) + 0.5) / settings.taper;
    weights[row] *= share;
    weights[rows - 1 - row] *= share;
  }
  return weights;
}

}  // namespace

SeasonalFit::SeasonalFit(const Settings& settings, std::size_t usual_rows) : settings_(settings), rows_(usual_rows) {
  Matrix design = harmonic_design(settings.periods, 0, rows_);
  const std::size_t first = settings.has_line ? 0 : 1;
  std::ranges::fill(design.col(first), 1.0);
  all_terms_ = std::make_shared<LeastSquares>(design.view().col_range(first, design.cols() - first),
                                              weights_of(settings, rows_));
  if (settings.line_memory == 0) return;
  line_ = std::make_shared<LeastSquares>(design.view().col_range(0, line_terms),
                                         fading_weights(rows_, settings.line_memory));
  line_of_terms_ = line_->solve(design);
}

Trend SeasonalFit::operator()(SeriesView history) const {
  return {settings_.periods, history.start, for_rows(history.size()).coefficients_of(history.values)};
}

SeasonalFit SeasonalFit::for_rows(std::size_t rows) const {
  return rows == rows_ ? *this : SeasonalFit(settings_, rows);
}

Matrix SeasonalFit::coefficients_of(MatrixView values) const {
  const Matrix solved = all_terms_->solve(values);
  Matrix coefficients(line_terms + 2 * settings_.periods.size(), values.cols());
  coefficients.place(solved, settings_.has_line ? 0 : 1);
  if (!settings_.has_line) {
    for (std::size_t col = 0; col < values.cols(); ++col) std::swap(coefficients(0, col), coefficients(1, col));
  }
  if (!line_) return coefficients;
  Matrix line_of_rest = line_->solve(values);
  add_product(line_of_rest, line_of_terms_, coefficients, -1);
  for (std::size_t col = 0; col < values.cols(); ++col)
    add_scaled(coefficients.col(col).first(line_terms), line_of_rest.col(col));
  return coefficients;
}

}  // namespace terracast::eop
