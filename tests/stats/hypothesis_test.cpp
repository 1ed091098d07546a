// Expected values: SciPy 1.18.1 (ttest_1samp, wilcoxon, levene, false_discovery_control) and statsmodels 0.15.0
// (lilliefors; OLS on a constant with cov_type="HAC", maxlags=4, use_t=True), on test_signal(n, 0.2).
#include "terracast/stats/hypothesis.hpp"

#include "support.hpp"

namespace terracast {
namespace {

std::vector<double> sample(std::size_t n, double (*transform)(double) = [](double v) { return v; }) {
  std::vector<double> values = test_signal(n, 0.2);
  for (double& value : values) value = transform(value);
  return values;
}

double skewed(double value) { return std::exp(value); }
double tied(double value) { return std::round(2 * value); }

void expect_result(const TestResult& result, double statistic, double p, double p_tolerance = 1e-9) {
  EXPECT_NEAR(result.statistic, statistic, 1e-9);
  EXPECT_NEAR(result.p, p, p_tolerance * p);
}

TEST(Hypothesis, TTestMatchesScipy) {
  const MeanTest test = t_test(sample(12));
  expect_result({test.t, test.p}, 1.4464384033860813, 0.17594094267815266);
  EXPECT_NEAR(test.lo, -0.14044153991939484, 1e-12);
  EXPECT_NEAR(test.hi, 0.678884081656705, 1e-12);
  EXPECT_NEAR(test.cohen_d, 0.4175508007805832, 1e-12);
}

TEST(Hypothesis, WilcoxonMatchesScipy) {
  expect_result(wilcoxon(sample(12)), 23, 0.2333984375);
  expect_result(wilcoxon(sample(182)), 6123, 0.0019610296030066533);
  expect_result(wilcoxon(sample(12, tied)), 10.5, 0.17578125);
  expect_result(wilcoxon(sample(182, tied)), 3817.5, 0.001388006145339103);
}

TEST(Hypothesis, LillieforsMatchesStatsmodels) {
  expect_result(lilliefors(sample(182, skewed)), 0.15201050420779416, 4.765975083427533e-11);
  // Here statsmodels interpolates a simulated table.
  expect_result(lilliefors(sample(12, skewed)), 0.16717474468828564, 0.4654282733669743, 0.03);
  expect_result(lilliefors(sample(12)), 0.09598271094442762, 0.99, 0.03);
}

TEST(Hypothesis, LeveneMatchesScipy) {
  expect_result(levene(sample(12), sample(12, skewed)), 1.025607624223595, 0.3222017337441775);
  expect_result(levene(sample(182), sample(182, skewed)), 16.304696890915913, 6.585914993553581e-05);
}

TEST(Hypothesis, DieboldMarianoMatchesStatsmodels) {
  expect_result(diebold_mariano(sample(12), 4), 1.2629318355599204, 0.23272806516721897);
  expect_result(diebold_mariano(sample(182), 4), 2.4563027155817303, 0.014980862828140604);
}

TEST(Hypothesis, AdjustsPValuesAsScipyDoes) {
  const std::vector p{0.01, 0.04, 0.03, missing, 0.005, 0.5};
  const auto near = testing::NanSensitiveDoubleNear(1e-15);
  EXPECT_THAT(adjust_fdr(p), testing::Pointwise(near, {0.025, 0.05, 0.05, missing, 0.025, 0.5}));
  EXPECT_THAT(adjust_bonferroni(p), testing::Pointwise(near, {0.05, 0.2, 0.15, missing, 0.025, 1.0}));
}

TEST(Hypothesis, IdenticalMethodsGiveNoVerdict) {
  const std::vector<double> zeros(20);
  EXPECT_THAT((std::vector{t_test(zeros).p, wilcoxon(zeros).p, lilliefors(zeros).p, levene(zeros, zeros).p,
                           diebold_mariano(zeros, 2).p}),
              testing::Each(testing::IsNan()));
}

}  // namespace
}  // namespace terracast
