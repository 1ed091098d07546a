#include "terracast/forecast/error_distribution.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/matrix.hpp"

namespace terracast {

void ErrorDistribution::add(double error) {
  if (std::isnan(error)) return;
  arrivals_.push_back(error);
  sorted_.insert(std::ranges::upper_bound(sorted_, error), error);
  if (arrivals_.size() <= memory_) return;
  sorted_.erase(std::ranges::lower_bound(sorted_, arrivals_.front()));
  arrivals_.pop_front();
}

double ErrorDistribution::quantile(double probability) const {
  if (sorted_.empty()) return missing;
  const auto count = static_cast<double>(size());
  const double position = std::clamp((count + 1) * probability - 1, 0.0, count - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted_[below], sorted_[std::min(below + 1, size() - 1)], position - static_cast<double>(below));
}

double ErrorDistribution::share_below(double error) const {
  const auto below = static_cast<double>(std::ranges::lower_bound(sorted_, error) - sorted_.begin());
  return (below + 0.5) / static_cast<double>(size() + 1);
}

}  // namespace terracast
