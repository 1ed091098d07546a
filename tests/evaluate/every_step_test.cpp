#include "terracast/evaluate/every_step.hpp"

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/forecast/simple.hpp"
#include "terracast/workflows/series/series.hpp"

namespace terracast {
namespace {

/// Steps with a long upper tail, which become four times as large halfway.
Series skewed_walk(std::size_t rows) {
  Series series{{}, one_day, {"x"}, Matrix(rows, 1)};
  Random random(1);
  for (std::size_t i = 1; i < rows; ++i)
    series.values(i, 0) = series.values(i - 1, 0) + (2 * i < rows ? 1 : 4) * (-std::log(1 - random.uniform()) - 1);
  return series;
}

TEST(Bands, StayCalibratedForSkewedErrorsThatGrow) {
  const Series series = skewed_walk(6000);
  const auto x = series.values.col(0);
  const Bands bands = bands_of(trace_of(*persistence()->fit(series), series, 0, {1, 5}, {}), x, {.level = 0.9});
  for (const std::size_t k : {0U, 1U}) {
    double below = 0;
    double above = 0;
    for (std::size_t row = 1000; row < 5990; ++row) {
      below += x[row + 1 + 4 * k] < bands.lo(row, k) ? 1 : 0;
      above += x[row + 1 + 4 * k] > bands.hi(row, k) ? 1 : 0;
    }
    EXPECT_NEAR((below + above) / 4990, 0.1, 0.01);
    EXPECT_NEAR(below / 4990, 0.05, 0.025);
  }
  EXPECT_GT(bands.hi(2900, 0) - x[2900], 1.5 * (x[2900] - bands.lo(2900, 0)));
  EXPECT_TRUE(std::isnan(bands.lo(5, 0)));
}

TEST(OnlineModel, OneForecastEqualsTheEndOfItsWalk) {
  const Series series = skewed_walk(300);
  const auto model = series::methods().front().make({})->fit(series);
  EXPECT_EQ(model->forecast(series, {}, 4)(2, 0), trace_of(*model, series, 0, {3}, {}).value(299, 0));
}

}  // namespace
}  // namespace terracast
