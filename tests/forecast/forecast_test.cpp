#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/forecast/wavelet_network.hpp"

namespace terracast {
namespace {

// statsmodels 0.15.0: VAR.select_order(8, trend="n").bic, then fit on the same rows and forecast.
TEST(Autoregression, MatchesStatsmodels) {
  const std::vector<double> noise = test_signal(1000, 0, 0);
  Matrix z(500, 2);
  for (std::size_t t = 2; t < z.rows(); ++t) {
    z(t, 0) = 0.5 * z(t - 1, 0) + 0.3 * z(t - 1, 1) - 0.4 * z(t - 2, 0) + noise[2 * t];
    z(t, 1) = -0.2 * z(t - 1, 0) + 0.6 * z(t - 1, 1) + 0.2 * z(t - 2, 1) + noise[2 * t + 1];
  }
  const AutoregressiveModel model(z, 8);
  EXPECT_THAT(
      model.coefficients().values(),
      testing::Pointwise(testing::DoubleNear(1e-9),
                         {0.49410741402282626, 0.32623651237447426, -0.4175741262152946, 0.0027879433725908065,
                          -0.19714395359618278, 0.6453256747050164, -0.019803411602671794, 0.15554365666330544}));
  const Matrix forecast = model.forecast({.values = z}, {}, 5);
  EXPECT_NEAR(forecast(4, 0), 0.11791150345362782, 1e-9);
  EXPECT_NEAR(forecast(4, 1), 0.03139280360426777, 1e-9);
}

TEST(Autoregression, ContinuesSeriesThatDefeatTheNormalEquations) {
  Matrix waves(420, 1);
  for (std::size_t t = 0; t < waves.rows(); ++t) {
    waves(t, 0) = std::sin(0.05 * static_cast<double>(t)) + std::cos(0.11 * static_cast<double>(t));
  }
  const SeriesView past{.values = waves.view().row_range(0, 400)};
  EXPECT_NEAR(AutoregressiveModel(past.values, 30).forecast(past, {}, 20)(19, 0), waves(419, 0), 1e-8);

  const Matrix zeros(100, 2);
  EXPECT_THAT(AutoregressiveModel(zeros, 10).forecast({.values = zeros}, {}, 3).values(), testing::Each(0));
}

TEST(WaveletNetwork, BeatsItsLinearPartOnAChaoticMap) {
  Matrix chaos(1100, 1, 0.3);
  for (std::size_t t = 1; t < chaos.rows(); ++t) chaos(t, 0) = 1 - 2 * chaos(t - 1, 0) * chaos(t - 1, 0);
  const SeriesView training{.values = chaos.view().row_range(0, 1000)};
  const auto error_of = [&](const Forecaster& forecaster) {
    const auto model = forecaster.fit(training);
    double sum = 0;
    for (std::size_t t = 1000; t < chaos.rows(); ++t) {
      sum += std::abs(model->forecast({.values = chaos.view().row_range(0, t)}, {}, 1)(0, 0) - chaos(t, 0));
    }
    return sum;
  };
  EXPECT_LT(error_of(WaveletNetwork(1)), 0.5 * error_of(Autoregression(30)));
}

}  // namespace
}  // namespace terracast
