#include "terracast/forecast/error_distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "terracast/core/matrix.hpp"

namespace terracast {

namespace {

/// As std::lower_bound, without the branches that random errors would mispredict.
std::ptrdiff_t count_below(std::span<const double> sorted, double value) {
  if (sorted.empty()) return 0;
  const double* base = sorted.data();
  for (std::size_t length = sorted.size(); length > 1; length -= length / 2)
    base += base[length / 2] < value ? length / 2 : 0;
  return base - sorted.data() + (*base < value ? 1 : 0);
}

/// Deals the values into as many bins as there are values, which leaves an insertion sort little to do.
std::vector<double> sorted_copy(std::span<const double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double bins_per_unit = static_cast<double>(values.size() - 1) / (most - least);
  const auto bin = [&](double value) {
    const double place = (value - least) * bins_per_unit;
    return std::isfinite(place) ? static_cast<std::size_t>(place) : 0;
  };
  std::vector<std::size_t> starts(values.size() + 1);
  for (const double value : values) ++starts[bin(value) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<double> sorted(values.size());
  for (const double value : values) sorted[starts[bin(value)]++] = value;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    for (std::size_t j = i; j > 0 && sorted[j] < sorted[j - 1]; --j) std::swap(sorted[j], sorted[j - 1]);
  }
  return sorted;
}

}  // namespace

void ErrorDistribution::add(double error) {
  if (std::isnan(error)) return;
  arrivals_.push_back(error);
  sorted_.insert(sorted_.begin() + count_below(sorted_, error), error);
  if (arrivals_.size() > memory_) drop_oldest();
}

void ErrorDistribution::add(std::span<const double> errors) {
  if (sorted_.empty() && !errors.empty() && errors.size() <= memory_) {
    arrivals_.assign(errors.begin(), errors.end());
    sorted_ = sorted_copy(errors);
    return;
  }
  for (const double error : errors) add(error);
}

void ErrorDistribution::drop_oldest() {
  sorted_.erase(sorted_.begin() + count_below(sorted_, arrivals_.front()));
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
  const auto below = static_cast<double>(count_below(sorted_, error));
  return (below + 0.5) / static_cast<double>(size() + 1);
}

}  // namespace terracast
