#include "terracast/forecast/error_distribution.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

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
    sorted_.assign(errors.begin(), errors.end());
    boost::sort::pdqsort_branchless(sorted_.begin(), sorted_.end());  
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
