#include "terracast/forecast/interval_calibrator.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast {

IntervalCalibrator::IntervalCalibrator(std::vector<Hindcast> hindcasts, const Calibration& calibration, double level)
    : hindcasts_(std::move(hindcasts)),
      calibration_(calibration),
      level_(level),
      pools_(hindcasts_.empty() ? 0 : hindcasts_.front().errors.values().size()) {}

Matrix IntervalCalibrator::half_widths(std::int64_t now) {
  if (hindcasts_.empty()) return {};
  Matrix widths(hindcasts_.front().errors.rows(), hindcasts_.front().errors.cols());
  for (std::size_t variable = 0; variable < widths.cols(); ++variable) {
    for (std::size_t row = 0; row < widths.rows(); ++row) {
      Pool& pool = pools_[variable * widths.rows() + row];
      advance(pool, row, variable, now);
      widths(row, variable) = half_width(pool.sorted, static_cast<std::int64_t>(row) + 1);
      if (calibration_.recent > 0) widths(row, variable) *= recent_excess(pool, row, variable, now);
    }
  }
  return widths;
}

void IntervalCalibrator::advance(Pool& pool, std::size_t row, std::size_t variable, std::int64_t now) const {
  constexpr std::int64_t leads_remembered = 60;
  const auto lead = static_cast<std::int64_t>(row) + 1;
  std::int64_t memory = calibration_.memory;
  if (calibration_.short_memory > 0) memory = std::min(memory, calibration_.short_memory + leads_remembered * lead);
  for (; pool.first < hindcasts_.size() && hindcasts_[pool.first].origin <= now - memory; ++pool.first) {
    const double error = hindcasts_[pool.first].errors(row, variable);
    if (pool.first < pool.end && !std::isnan(error)) pool.sorted.erase(std::ranges::lower_bound(pool.sorted, error));
  }
  pool.end = std::max(pool.end, pool.first);
  const auto known = std::ssize(pool.sorted);
  for (; pool.end < hindcasts_.size() && hindcasts_[pool.end].origin + lead <= now; ++pool.end) {
    const double error = hindcasts_[pool.end].errors(row, variable);
    if (!std::isnan(error)) pool.sorted.push_back(error);
  }
  std::ranges::sort(pool.sorted.begin() + known, pool.sorted.end());
  std::ranges::inplace_merge(pool.sorted, pool.sorted.begin() + known);
}

double IntervalCalibrator::recent_excess(const Pool& pool, std::size_t row, std::size_t variable,
                                         std::int64_t now) const {
  const std::int64_t earliest = now - static_cast<std::int64_t>(row) - calibration_.recent;
  double squares = 0;
  double count = 0;
  for (std::size_t i = pool.end; i > pool.first && hindcasts_[i - 1].origin >= earliest; --i) {
    const double error = hindcasts_[i - 1].errors(row, variable);
    if (std::isnan(error)) continue;
    squares += error * error;
    ++count;
  }
  const double ratio = squares * static_cast<double>(pool.sorted.size()) / (count * dot(pool.sorted, pool.sorted));
  return ratio > 1 ? std::sqrt(ratio) : 1;
}

double IntervalCalibrator::half_width(const std::vector<double>& sorted, std::int64_t lead) {
  if (sorted.size() < fewest_errors) return missing;
  const std::int64_t count = std::ssize(sorted);
  const auto slots = static_cast<double>(count + 1);
  const std::size_t rank = std::min(sorted.size(), static_cast<std::size_t>(std::ceil(slots * level_)));
  const std::int64_t independent = std::min(count, 1 + count * calibration_.stride / lead);
  const auto [entry, is_new] = widening_.try_emplace({count, independent});
  if (is_new) {  // Also takes the rank's own level to the one asked for, which few errors may not reach.
    entry->second =
        student_critical(level_, static_cast<double>(independent)) / normal_critical(static_cast<double>(rank) / slots);
  }
  return sorted[rank - 1] * entry->second;
}

}  // namespace terracast
