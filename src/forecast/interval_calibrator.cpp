#include "terracast/forecast/interval_calibrator.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast {

IntervalCalibrator::IntervalCalibrator(std::vector<Hindcast> hindcasts, std::int64_t stride, std::int64_t memory,
                                       double level, std::int64_t recent)
    : hindcasts_(std::move(hindcasts)),
      stride_(stride),
      memory_(memory),
      level_(level),
      recent_(recent),
      pools_(hindcasts_.empty() ? 0 : hindcasts_.front().errors.values().size()) {}

Matrix IntervalCalibrator::half_widths(std::int64_t now) {
  if (hindcasts_.empty()) return {};
  Matrix widths(hindcasts_.front().errors.rows(), hindcasts_.front().errors.cols());
  for (std::size_t variable = 0; variable < widths.cols(); ++variable) {
    for (std::size_t row = 0; row < widths.rows(); ++row) {
      Pool& pool = pools_[variable * widths.rows() + row];
      advance(pool, row, variable, now);
      widths(row, variable) = half_width(pool.sorted, static_cast<std::int64_t>(row) + 1);
      if (recent_ > 0) widths(row, variable) *= recent_excess(pool, row, variable, now);
    }
  }
  return widths;
}

void IntervalCalibrator::advance(Pool& pool, std::size_t row, std::size_t variable, std::int64_t now) const {
  for (; pool.first < hindcasts_.size() && hindcasts_[pool.first].origin <= now - memory_; ++pool.first) {
    const double error = hindcasts_[pool.first].errors(row, variable);
    if (pool.first < pool.end && !std::isnan(error)) pool.sorted.erase(std::ranges::lower_bound(pool.sorted, error));
  }
  const auto lead = static_cast<std::int64_t>(row) + 1;
  pool.end = std::max(pool.end, pool.first);
  for (; pool.end < hindcasts_.size() && hindcasts_[pool.end].origin + lead <= now; ++pool.end) {
    const double error = hindcasts_[pool.end].errors(row, variable);
    if (!std::isnan(error)) pool.sorted.insert(std::ranges::lower_bound(pool.sorted, error), error);
  }
}

double IntervalCalibrator::recent_excess(const Pool& pool, std::size_t row, std::size_t variable,
                                         std::int64_t now) const {
  const std::int64_t earliest = now - static_cast<std::int64_t>(row) - recent_;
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
  const std::int64_t independent = std::min(count, 1 + count * stride_ / lead);
  const auto [entry, is_new] = widening_.try_emplace({count, independent});
  if (is_new) {  // Also takes the rank's own level to the one asked for, which few errors may not reach.
    entry->second =
        student_critical(level_, static_cast<double>(independent)) / normal_critical(static_cast<double>(rank) / slots);
  }
  return sorted[rank - 1] * entry->second;
}

}  // namespace terracast
