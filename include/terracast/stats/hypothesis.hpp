#pragma once

#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"

/// Two-sided tests. A sample that is too small or has no spread gives NaN, not an exception.
namespace terracast {

struct TestResult {
  double statistic = missing;
  double p = missing;
};

struct MeanTest {
  double mean = missing;
  double lo = missing;  ///< The confidence interval of the mean.
  double hi = missing;
  double t = missing;
  double p = missing;
  double cohen_d = missing;  ///< Mean over standard deviation.
};

/// Student's test for a zero mean; on differences, the paired t test.
[[nodiscard]] MeanTest t_test(std::span<const double> sample, double level = 0.95);

/// Diebold and Mariano (1995): a zero mean of loss differences in time order. The variance is Newey and West's (1987),
/// with Bartlett weights over `lags`; p is from Student's t with n - 1 degrees of freedom.
[[nodiscard]] TestResult diebold_mariano(std::span<const double> differences, std::size_t lags);

/// Wilcoxon's signed-rank test. Zeros are dropped, and the statistic is the smaller rank sum. p is exact up to 50
/// values, and beyond that from the normal approximation with the correction for ties.
[[nodiscard]] TestResult wilcoxon(std::span<const double> differences);

/// Lilliefors's test of normality, for five values or more. p is by Dallal and Wilkinson (1986) below 0.1, and from
/// Stephens's (1974) modified statistic above.
[[nodiscard]] TestResult lilliefors(std::span<const double> sample);

/// Levene's test of equal variance, about the medians (Brown and Forsythe 1974).
[[nodiscard]] TestResult levene(std::span<const double> a, std::span<const double> b);

/// p values adjusted for the false discovery rate (Benjamini and Hochberg 1995). NaNs stay, and do not count as tests.
[[nodiscard]] std::vector<double> adjust_fdr(std::span<const double> p);
[[nodiscard]] std::vector<double> adjust_bonferroni(std::span<const double> p);

}  // namespace terracast
