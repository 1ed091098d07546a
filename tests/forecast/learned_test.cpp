#include "terracast/forecast/learned.hpp"

#include <numbers>

#include "support.hpp"
#include "terracast/core/random.hpp"

namespace terracast {
namespace {

using Factory = std::unique_ptr<Forecaster> (*)(std::size_t, std::uint64_t);

class Learned : public testing::TestWithParam<Factory> {};

double wave(std::size_t step) { return 50 + 10 * std::sin(2 * std::numbers::pi * static_cast<double>(step) / 12); }

TEST_P(Learned, ContinuesAWaveWithGapsPastItsOwnLeads) {
  Series series{.names = {"y"}, .values = Matrix(600, 1)};
  for (std::size_t step = 0; step < 600; ++step) series.values(step, 0) = step % 97 == 3 ? missing : wave(step);
  const Matrix forecast = GetParam()(4, 1)->fit(series)->forecast(series, {}, 10);
  ASSERT_EQ(forecast.rows(), 10);
  for (std::size_t step = 0; step < 10; ++step) EXPECT_NEAR(forecast(step, 0), wave(600 + step), 2.5);
}

TEST_P(Learned, UsesTheOtherVariables) {
  Random random(2);
  Series series{.names = {"y", "driver"}, .values = Matrix(700, 2)};
  for (double& value : series.values.col(1)) value = random.normal();
  for (std::size_t step = 1; step < 700; ++step) series.values(step, 0) = series.values(step - 1, 1);
  const auto model = GetParam()(1, 1)->fit(series.view().until(series.view().time(649)));
  double squares = 0;
  for (std::size_t step = 650; step < 700; ++step) {
    const Matrix forecast = model->forecast(series.view().until(series.view().time(step - 1)), {}, 1);
    squares += std::pow(forecast(0, 0) - series.values(step, 0), 2);
  }
  EXPECT_LT(std::sqrt(squares / 50), 0.5);  // Without the driver, nothing does better than 1.
}

TEST_P(Learned, KeepsAConstantAndRefusesAShortHistory) {
  const Series series{.names = {"y"}, .values = Matrix(100, 1, 7)};
  EXPECT_EQ(GetParam()(2, 1)->fit(series)->forecast(series, {}, 2)(1, 0), 7);
  EXPECT_THROW(std::ignore = GetParam()(2, 1)->fit(series.view().last(40)), TooLittleHistory);
}

INSTANTIATE_TEST_SUITE_P(All, Learned, testing::Values(lightgbm_forecaster, lstm_forecaster, informer_forecaster));

}  // namespace
}  // namespace terracast
