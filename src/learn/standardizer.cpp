#include "terracast/learn/standardizer.hpp"

#include <cmath>

#include "terracast/stats/summary.hpp"

namespace terracast {

Matrix Standardizer::apply(MatrixView rows) const {
  Matrix scores(rows.rows(), rows.cols() / columns * kept.size());
  for (std::size_t col = 0; col < scores.cols(); ++col) {
    const Input& input = kept[col % kept.size()];
    std::ranges::transform(rows.col(col / kept.size() * columns + input.column), scores.col(col).begin(),
                           [&](double value) {
                             const double filled = std::isnan(value) ? input.median : value;
                             return std::clamp((filled - input.mean) / input.deviation, -5.0, 5.0);
                           });
  }
  return scores;
}

Standardizer fit_standardizer(MatrixView rows) {
  Standardizer standardizer{rows.cols()};
  for (std::size_t col = 0; col < rows.cols(); ++col) {
    std::vector<double> values(std::from_range, rows.col(col));
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty() || 2 * values.size() < rows.rows()) continue;
    const auto [least, most] = std::ranges::minmax(values);
    if (least < most) standardizer.kept.push_back({col, median(values), mean(values), std::sqrt(variance(values))});
  }
  return standardizer;
}

}  // namespace terracast
