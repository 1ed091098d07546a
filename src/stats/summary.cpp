#include "terracast/stats/summary.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/matrix.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {

double mean(std::span<const double> sample) { return sum(sample) / static_cast<double>(sample.size()); }

double root_mean_square(std::span<const double> sample) {
  return std::sqrt(dot(sample, sample) / static_cast<double>(sample.size()));
}

double variance(std::span<const double> sample) {
  if (sample.size() < 2) return missing;
  const double centre = mean(sample);
  double sum = 0;
  for (const double value : sample) sum += (value - centre) * (value - centre);
  return sum / static_cast<double>(sample.size() - 1);
}

double correlation(std::span<const double> a, std::span<const double> b) {
  const double mean_a = mean(a);
  const double mean_b = mean(b);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - mean_a) * (b[i] - mean_b);
  const double spread = std::sqrt(variance(a) * variance(b));
  return spread > 0 ? sum / static_cast<double>(a.size() - 1) / spread : missing;
}

double quantile(std::vector<double> sample, double probability) {
  if (sample.empty()) return missing;
  const double position = probability * static_cast<double>(sample.size() - 1);
  const auto below = sample.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(sample, below);
  if (below + 1 == sample.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, sample.end()), position - std::floor(position));
}

double median(std::vector<double> sample) { return quantile(std::move(sample), 0.5); }

}  // namespace terracast
