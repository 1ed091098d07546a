#include "terracast/learn/fast_network.hpp"

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/learn/online.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/optim/residuals.hpp"

namespace terracast {
namespace {

Matrix uniform(std::size_t rows, std::size_t cols, double low, double high) {
  Random random(rows);
  Matrix values(rows, cols);
  for (double& value : values.values()) value = random.uniform(low, high);
  return values;
}

TEST(FastNetwork, RecoversTheWeightsOfItsOwnFormula) {
  const Matrix x = uniform(50, 2, 0, 1);
  Matrix hidden(3, 1);
  std::ranges::copy(std::array{3.0, -4.0, 0.5}, hidden.data());
  Matrix y(50, 1);
  for (std::size_t i = 0; i < 50; ++i)
    y(i, 0) = 2 * x(i, 0) - x(i, 1) + 1.5 / (1 + std::exp(-3 * x(i, 0) + 4 * x(i, 1) - 0.5));
  EXPECT_THAT(solve_fast_network(x, y, hidden, 0).output.values(),
              testing::Pointwise(testing::DoubleNear(1e-10), std::array{2.0, -1.0, 1.5}));

  Matrix twice(3, 2);  // Identical units share their weight: the minimum-norm solution.
  twice.place(hidden, 0, 0);
  twice.place(hidden, 0, 1);
  EXPECT_NEAR(solve_fast_network(x, y, twice, 0).output(3, 0), 0.75, 1e-9);
}

TEST(FastNetwork, TheSearchMinimisesTheTrueTrainingError) {
  const Matrix x = uniform(101, 3, 0, 1);
  Matrix y(101, 1);
  for (std::size_t i = 0; i < 101; ++i) y(i, 0) = x(i, 0) * x(i, 1) + x(i, 2) * x(i, 2);
  const HiddenLayerSearch found = search_hidden_layer(x, y.values(), 1e-6, optimizer_named("pso"), {.iterations = 60});
  const FastNetwork network = solve_fast_network(x, y, found.hidden, 1e-6);
  const Matrix fitted = network.predict(x);
  double error = 0;
  for (std::size_t i = 0; i < 101; ++i) error += std::pow(fitted(i, 0) - y(i, 0), 2) / 101;
  for (const double v : network.output.col(0).last(3)) error += 1e-6 * v * v;
  EXPECT_NEAR(found.history.back(), error, 1e-10);
  EXPECT_LT(error, found.history.front() / 3);
}

TEST(OnlineRidge, ConvergesAndDoesNotExtrapolate) {
  OnlineRidge ridge(3, {.penalty = 1e-6, .huber = 100});
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double a = random.uniform(-1, 1);
    const std::array x{a, 1000 * (a + random.uniform(-1, 1)), 0.0};
    ridge.learn(x, 2 * x[0] - 0.003 * x[1]);
  }
  EXPECT_NEAR(ridge.predict(std::array{0.5, 100.0, 7.0}), 0.7, 0.005);
  EXPECT_NEAR(ridge.predict(std::array{50.0, 0.0, 0.0}), 2, 0.01);
}

TEST(ExpertBlend, FollowsWhicheverExpertIsRightLately) {
  ExpertBlend blend(2, 10);
  const std::array forecasts{1.0, 3.0};
  EXPECT_EQ(blend.combine(forecasts), 1);
  for (const double truth : {2.9, 1.1}) {
    for (int i = 0; i < 60; ++i) blend.learn(forecasts, truth);
    EXPECT_NEAR(blend.combine(forecasts), std::round(truth), 1e-3);
  }
}

TEST(Residuals, AFitIgnoresAnOutlier) {
  const auto residuals = [](std::span<const double> p) {
    std::vector<double> r(40);
    for (int t = 0; t < 40; ++t)
      r[static_cast<std::size_t>(t)] =
          20 * (p[0] * std::exp(-p[1] * t / 10) - 2 * std::exp(-0.07 * t) - (t == 9 ? 1 : 0));
    return r;
  };
  EXPECT_THAT(minimize_residuals(residuals, {1, 1}),
              testing::Pointwise(testing::DoubleNear(0.01), std::array{2.0, 0.7}));
}

}  // namespace
}  // namespace terracast
