#include "seasonal_fit.hpp"

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

constexpr std::size_t line_terms = 2;

}  // namespace

SeasonalFit::SeasonalFit(const Settings& settings, std::size_t usual_rows)
    : settings_(settings),
      design_(design(settings, 0, usual_rows)),
      all_terms_(design_, fading_weights(usual_rows, settings.memory)) {
  if (settings.line_memory > 0)
    line_.emplace(design_.view().col_range(0, line_terms), fading_weights(usual_rows, settings.line_memory));
}

Matrix SeasonalFit::remove_from(Matrix& values) const {  // NOLINT(misc-no-recursion): one level
  if (values.rows() != design_.rows()) return SeasonalFit(settings_, values.rows()).remove_from(values);
  Matrix coefficients = all_terms_.solve(values);
  add_product(values, design_, coefficients, -1);
  if (!line_) return coefficients;
  const Matrix line = line_->solve(values);
  add_product(values, design_.view().col_range(0, line_terms), line, -1);
  for (std::size_t col = 0; col < line.cols(); ++col)
    add_scaled(coefficients.col(col).first(line_terms), line.col(col));
  return coefficients;
}

Matrix SeasonalFit::design(const Settings& settings, double first, std::size_t count) {
  Matrix terms = harmonic_design(settings.periods, first, count);
  if (settings.line_memory > 0) return terms;
  std::ranges::fill(terms.col(1), 1.0);
  return Matrix(terms.view().col_range(1, terms.cols() - 1));
}

}  // namespace terracast::eop
