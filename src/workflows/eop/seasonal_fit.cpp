#include "seasonal_fit.hpp"

#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {

SeasonalFit::SeasonalFit(const Settings& settings, std::size_t usual_rows) : settings_(settings), rows_(usual_rows) {
  Matrix design = harmonic_design(settings.periods, 0, rows_);
  const std::size_t first = settings.has_line ? 0 : 1;  // Without a line, the constant takes its column.
  std::ranges::fill(design.col(first), 1.0);
  solver_ = std::make_shared<LeastSquares>(design.view().col_range(first, design.cols() - first),
                                           fading_weights(rows_, settings.memory));
}

Trend SeasonalFit::operator()(SeriesView history) const {
  Matrix solved = for_rows(history.size()).solver().solve(history.values);
  if (settings_.has_line) return {settings_.periods, history.start, std::move(solved)};
  Matrix with_zero_slope(solved.rows() + 1, solved.cols());
  with_zero_slope.place(solved.view().row_range(0, 1), 0);
  with_zero_slope.place(solved.view().last_rows(solved.rows() - 1), 2);
  return {settings_.periods, history.start, std::move(with_zero_slope)};
}

SeasonalFit SeasonalFit::for_rows(std::size_t rows) const {
  return rows == rows_ ? *this : SeasonalFit(settings_, rows);
}

}  // namespace terracast::eop
