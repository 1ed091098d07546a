#include "terracast/workflows/eop/eop.hpp"

#include <numbers>

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/signal/butterworth.hpp"
#include "terracast/workflows/eop/pole.hpp"
#include "terracast/workflows/eop/tides.hpp"

namespace terracast::eop {
namespace {

/// A drifting pole with Chandler and annual wobbles, plus a random walk of `noise` arcsec a day.
Series wobble(std::size_t days, double noise) {
  Series pole{Time{}, one_day, {"x", "y", "x_err", "y_err"}, Matrix(days, 4, missing)};
  Random random(1);
  std::array<double, 2> walk{};
  for (std::size_t day = 0; day < days; ++day) {
    const double turn = 2 * std::numbers::pi * static_cast<double>(day);
    for (double& sum : walk) sum += noise * random.normal();
    pole.values(day, 0) = 0.05 + 1e-6 * turn + 0.1 * std::cos(turn / 433) + 0.08 * std::cos(turn / 365.24) + walk[0];
    pole.values(day, 1) = 0.35 - 0.1 * std::sin(turn / 433) - 0.07 * std::sin(turn / 365.24) + walk[1];
  }
  return pole;
}

class EveryMethod : public testing::TestWithParam<std::string> {
 protected:
  static PredictOptions one_month() { return {.methods = {GetParam()}, .horizon = 30 * one_day}; }
};

TEST_P(EveryMethod, ContinuesAWobbleAcrossGaps) {
  const Series truth = wobble(2030, 1e-6);
  Series past = copy_of(truth.view().until(truth.view().time(1999)));
  for (const std::size_t day : {700U, 701U, 702U, 1900U}) past.values(day, 0) = missing;
  const Table table = predict(past, one_month());
  // The pole moves about 0.08 arcsec in that month. Denoising up to the cutoff bends the series' end.
  const double tolerance = GetParam() == "wd-ls-wnn" ? 0.01 : 0.001;
  EXPECT_NEAR(table.numbers("x").back(), truth.values(2029, 0), tolerance);
  EXPECT_NEAR(table.numbers("y").back(), truth.values(2029, 1), tolerance);
}

TEST_P(EveryMethod, KeepsAStillPoleStill) {
  for (const double place : {0.0, 0.25}) {
    const Table table = predict({Time{}, one_day, {"x", "y", "x_err", "y_err"}, Matrix(1400, 4, place)}, one_month());
    EXPECT_THAT(table.numbers("y_hi"), testing::Each(testing::DoubleNear(place, 1e-8)));
  }
}

// The command-level test sees only written digits; this one sees every bit.
TEST_P(EveryMethod, IsBlindToTheFutureBitForBit) {
  Series pole = wobble(1600, 1e-4);
  const Time cutoff = pole.view().time(1500);
  const Table alone = predict(copy_of(pole.view().until(cutoff)), one_month(), {.threads = 1});
  for (double& value : pole.values.col(0).subspan(1501)) value += 0.01;
  const EvaluateOptions options{.methods = {GetParam()}, .first = cutoff - 20 * one_day, .horizon = 30 * one_day};
  Inputs inputs;
  inputs.observed[Group::pole] = pole;
  const Results results = evaluate(inputs, inputs.observed, {}, options, {.threads = 2});
  for (std::size_t row = 0; row < alone.rows(); ++row) {
    const Prediction& p = results.predictions.trials.front().predictions[60 + row];
    EXPECT_EQ(p.value, alone.numbers("x")[row]);
    EXPECT_EQ(p.hi, alone.numbers("x_hi")[row]);
  }
}

// The past forecasts behind the intervals do this.
TEST_P(EveryMethod, ForecastsFromACutoffAfterItsFit) {
  const Series truth = wobble(2230, 1e-6);
  const auto model = named(methods(), GetParam()).make({})->fit(position(truth).first(2000));
  const Matrix forecast = model->forecast(position(truth).first(2200), {}, 30);
  const double tolerance = GetParam() == "wd-ls-wnn" ? 0.01 : 0.001;
  for (const std::size_t axis : {0U, 1U}) EXPECT_NEAR(forecast(29, axis), truth.values(2229, axis), tolerance);
}

INSTANTIATE_TEST_SUITE_P(Eop, EveryMethod, testing::ValuesIn(names_of(methods())));

TEST(Eop, ProvisionalLastDaysWidenTheInterval) {
  Series pole = wobble(1600, 1e-4);
  std::ranges::fill(pole.values.col(2), 1e-5);
  const auto first_width = [&] {
    const Table table = predict(pole, {.horizon = one_day});
    return table.numbers("x_hi")[0] - table.numbers("x")[0];
  };
  const double settled = first_width();
  pole.values.col(2).back() = 9e-5;
  EXPECT_NEAR(first_width(), std::hypot(settled, 1.96 * std::sqrt(5 * 80e-10)), 1e-7);
}

// The test case of the IERS's routine RG_ZONT2.
TEST(Eop, ZonalTidesGiveTheIersTestValues) {
  const Matrix tides = zonal_tides(Spelling<Time>::parse("54465"), 1);
  EXPECT_NEAR(tides(0, 0), 7.983287678576557467e-2, 1e-10);
  EXPECT_NEAR(tides(0, 1), 5.035331113978199288e-5, 1e-11);
}

TEST(Eop, TidalLodIsTheRateOfTidalUt1) {
  const Time noon = Spelling<Time>::parse("2020-01-01T12:00");
  const Matrix tides = zonal_tides(noon, 400);
  const Matrix before = zonal_tides(noon - std::chrono::minutes{72}, 400);
  const Matrix after = zonal_tides(noon + std::chrono::minutes{72}, 400);
  for (std::size_t day = 0; day < 400; ++day) EXPECT_NEAR(tides(day, 1), 10 * (before(day, 0) - after(day, 0)), 2e-7);
}

// Two passes of order 4 have the gain 1 / (1 + r^8), where r is the ratio of the prewarped frequencies.
TEST(Butterworth, HasTheTextbookGainAndNoPhaseShift) {
  for (const double period : {30.0, 50.0, 80.0}) {
    std::vector<double> wave;
    for (int t = 0; t < 1000; ++t) wave.push_back(3 + std::cos(2 * std::numbers::pi * t / period));
    const double gain = 1 / (1 + std::pow(std::tan(std::numbers::pi / period) / std::tan(std::numbers::pi / 50), 8));
    const std::vector<double> smooth = butterworth_low_pass(wave, 50);
    for (std::size_t t = 450; t < 550; ++t) EXPECT_NEAR(smooth[t], 3 + gain * (wave[t] - 3), 1e-7);
  }
}

}  // namespace
}  // namespace terracast::eop
