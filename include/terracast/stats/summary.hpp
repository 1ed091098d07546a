#pragma once

#include <span>
#include <vector>

/// Summaries of a sample without missing values. An empty sample gives NaN.
namespace terracast {

[[nodiscard]] double mean(std::span<const double> sample);
[[nodiscard]] double root_mean_square(std::span<const double> sample);
/// With the divisor n - 1.
[[nodiscard]] double variance(std::span<const double> sample);
/// Pearson's.
[[nodiscard]] double correlation(std::span<const double> a, std::span<const double> b);
/// Interpolates linearly between order statistics (definition 7 of Hyndman and Fan 1996).
[[nodiscard]] double quantile(std::vector<double> sample, double probability);
[[nodiscard]] double median(std::vector<double> sample);

}  // namespace terracast
