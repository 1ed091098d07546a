#include <LightGBM/c_api.h>
#include <gtest/gtest.h>

#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/stop.hpp"
#include "terracast/learn/boosted_trees.hpp"
#include "terracast/learn/ridge.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

struct Cases {
  Matrix x;
  std::vector<double> y;
};

/// y = 3 + 2 x0 - x1 + noise; the other inputs are idle.
Cases linear_cases(std::size_t rows, std::size_t cols, double noise) {
  Random random(5);
  Cases cases{Matrix(rows, cols), {}};
  for (double& value : cases.x.values()) value = random.normal();
  for (std::size_t r = 0; r < rows; ++r)
    cases.y.push_back(3 + 2 * cases.x(r, 0) - cases.x(r, 1) + noise * random.normal());
  return cases;
}

std::vector<double> lightgbm_predictions(const std::string& text, Matrix x) {
  int trees = 0;
  BoosterHandle booster = nullptr;
  EXPECT_EQ(LGBM_BoosterLoadModelFromString(text.c_str(), &trees, &booster), 0);
  std::vector<double> values(x.rows());
  std::int64_t count = 0;
  LGBM_BoosterPredictForMat(booster, x.data(), C_API_DTYPE_FLOAT64, static_cast<int>(x.rows()),
                            static_cast<int>(x.cols()), 0, C_API_PREDICT_NORMAL, 0, -1, "", &count, values.data());
  LGBM_BoosterFree(booster);
  return values;
}

TEST(BoostedTrees, PredictAsLightGbmDoes) {
  Cases cases = linear_cases(400, 3, 0.1);
  for (std::size_t r = 0; r < 400; r += 9) cases.x(r, 1) = missing;
  for (const TreeOptions& options : {TreeOptions{.trees = 100, .rate = 0.1, .row_share = 0.8},
                                     TreeOptions{.trees = 100, .rate = 0.2, .random_thresholds = true},
                                     TreeOptions{.trees = 20, .leaves = 64, .row_share = 0.6, .forest = true}}) {
    const BoostedTrees trees(cases.x, cases.y, options);
    EXPECT_GT(correlation(trees.predict(cases.x), cases.y), 0.9);
    EXPECT_GT(trees.gains()[0], trees.gains()[1]);
    EXPECT_GT(trees.gains()[1], trees.gains()[2]);
    EXPECT_EQ(trees.text(), BoostedTrees(cases.x, cases.y, options).text());
    Matrix x = cases.x;
    x(1, 0) = missing;
    const std::vector<double> ours = BoostedTrees(trees.text()).predict(x);
    const std::vector<double> theirs = lightgbm_predictions(trees.text(), x);
    for (std::size_t r = 0; r < x.rows(); ++r) ASSERT_NEAR(ours[r], theirs[r], 1e-12);
    EXPECT_EQ(trees.predict(std::vector{x(7, 0), x(7, 1), x(7, 2)}), ours[7]);
  }
}

TEST(BoostedTrees, WithoutASplitPredictTheMean) {
  const Cases cases = linear_cases(10, 2, 1);
  EXPECT_NEAR(BoostedTrees(cases.x, cases.y, {}).predict(cases.x)[0], mean(cases.y), 1e-6);
  EXPECT_THROW(BoostedTrees("tree\n"), InputError);
}

TEST(BoostedTrees, StopOnRequest) {
  const Cases cases = linear_cases(100, 2, 1);
  std::stop_source source;  // NOLINT(misc-const-correctness): request_stop() is const only in libstdc++
  source.request_stop();
  const StopScope scope(source.get_token());
  EXPECT_THROW(BoostedTrees(cases.x, cases.y, {}), Stopped);
}

TEST(Ridge, RecoversALine) {
  const Cases cases = linear_cases(50, 3, 0);
  const Ridge ridge = fit_ridge(cases.x, cases.y, {1e-9});
  EXPECT_NEAR(ridge.predict(std::vector{1.0, 2.0, 3.0}), 3, 1e-8);
  EXPECT_NEAR(ridge.predict(cases.x)[9], cases.y[9], 1e-8);
}

TEST(Ridge, ChoosesThePenaltyThatRefittingWould) {
  const Cases cases = linear_cases(30, 15, 2);
  const std::vector<double> penalties{0.1, 1, 3, 10, 30, 100};
  std::vector<double> errors(penalties.size());
  for (std::size_t p = 0; p < penalties.size(); ++p) {
    for (std::size_t out = 0; out < 30; ++out) {
      // The last row takes the place of the one left out.
      Cases rest = cases;
      rest.x.place(cases.x.view().last_rows(1), out);
      rest.y[out] = cases.y.back();
      const Ridge ridge = fit_ridge(rest.x.view().row_range(0, 29), std::span(rest.y).first(29), {penalties[p]});
      errors[p] += std::pow(ridge.predict(cases.x)[out] - cases.y[out], 2);
    }
  }
  const Ridge chosen = fit_ridge(cases.x, cases.y, penalties);
  EXPECT_NEAR(chosen.held_out_variance, std::ranges::min(errors) / 30, 1e-9);
  EXPECT_EQ(chosen.penalty, penalties[static_cast<std::size_t>(std::ranges::min_element(errors) - errors.begin())]);
}

}  // namespace
}  // namespace terracast
