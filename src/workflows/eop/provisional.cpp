#include "provisional.hpp"

#include <cmath>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

/// What the last stated error has beyond the usual one; 0 if the value is settled.
double excess_error(std::span<const double> errors) {
  if (errors.empty() || has_missing(errors)) return 0;
  const double usual = median({errors.begin(), errors.end()});
  return errors.back() <= 2 * usual ? 0 : std::sqrt(errors.back() * errors.back() - usual * usual);
}

/// In s. The stated errors of UT1 do not show its revisions, so these are from the issues of 2023-2026.
double rotation_error(std::size_t row, std::size_t col, bool used_first_days) {
  if (col == 1) return used_first_days ? 0 : 5e-5;
  return (used_first_days ? 7.5e-5 : 11e-5) * std::sqrt(static_cast<double>(row) + 1);
}

}  // namespace

void allow_for_provisional_values(Forecast& forecast, Group group, SeriesView pole, bool used_first_days,
                                  double level) {
  constexpr double gain = 2.236;  // The first day is close to 2 p(0) - p(-1), which multiplies errors by sqrt(5).
  if (group == Group::nutation) return;
  const MatrixView errors = stated_errors(pole.last(60)).values;
  const double critical = normal_critical(level);
  for (std::size_t col = 0; col < errors.cols(); ++col) {
    const double excess = excess_error(errors.col(group == Group::pole ? col : 0));
    for (std::size_t row = 0; excess > 0 && row < forecast.half_width.rows(); ++row) {
      const double extra = group == Group::pole ? gain * excess : rotation_error(row, col, used_first_days);
      forecast.half_width(row, col) = std::hypot(forecast.half_width(row, col), critical * extra);
    }
  }
}

}  // namespace terracast::eop
