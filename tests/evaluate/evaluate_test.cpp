#include <ranges>

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/evaluate/comparison.hpp"
#include "terracast/evaluate/scores.hpp"

namespace terracast {
namespace {

using testing::ElementsAre;

/// Forecasts the last value, and notes nothing but the length of its training history.
class Persistence final : public Forecaster {
 public:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    auto model = std::make_unique<Fitted>();
    model->trained_on = static_cast<double>(history.size());
    return model;
  }

 private:
  struct Fitted final : Model {
    double trained_on = 0;
    [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
      Matrix result(steps, 2, history.at(history.end(), 0));
      std::ranges::fill(result.col(1), trained_on);
      return result;
    }
  };
};

Series random_walk(std::size_t steps) {
  Random random(1);
  Series series{Time{}, one_day, {"walk", "zero"}, Matrix(steps, 2)};
  for (std::size_t t = 1; t < steps; ++t) series.values(t, 0) = series.values(t - 1, 0) + random.normal();
  return series;
}

TEST(Backtest, IntervalsOfARandomWalkCoverAtTheirLevel) {
  const Series walk = random_walk(6000);
  BacktestPlan plan{.origins = {}, .steps = 4, .level = 0.9};
  for (std::size_t t = 500; t < 5990; ++t) plan.origins.push_back({walk.view().time(t)});
  Evaluation evaluation;
  evaluation.add("persistence", backtest(Persistence(), walk, plan), walk);
  evaluation.trials.pop_back();
  const Table scores = score_table(evaluation, {.baseline = "persistence", .leads = {1, 4}});
  EXPECT_THAT(scores.numbers("coverage"), testing::Each(testing::DoubleNear(0.9, 0.015)));
  EXPECT_NEAR(scores.numbers("rmse")[1], 2, 0.1);
}

TEST(Backtest, FitsAtEachCutoffOrOnce) {
  const Series walk = random_walk(100);
  BacktestPlan plan{{{walk.view().time(59)}, {walk.view().time(79)}}};
  EXPECT_EQ(backtest(Persistence(), walk, plan)[1].value(0, 1), 80);
  plan.train_end = walk.view().time(49);
  const Forecast later = backtest(Persistence(), walk, plan)[1];
  EXPECT_THAT(later.value.values(), ElementsAre(walk.values(79, 0), 50));
  plan.train_end = walk.view().time(60);
  EXPECT_THAT(refusal([&] { return backtest(Persistence(), walk, plan); }), testing::HasSubstr("inside the training"));
}

// The error of the second variable is the length of the training history, so its interval shows which fits were used.
TEST(Backtest, PastOriginsShareFitsWhateverTheOtherCutoffs) {
  const Series walk = random_walk(3000);
  const auto last = [&](std::vector<Origin> origins, std::int64_t refit) {
    const Calibration calibration{.stride = 5, .memory = 330, .refit = refit};
    return backtest(Persistence(), walk, {.origins = std::move(origins), .calibration = calibration}).back();
  };
  const Origin early{walk.view().time(2777)};
  const Origin late{walk.view().time(2990)};
  const Forecast shared = last({late}, 100);
  EXPECT_EQ(shared.value(0, 1), 2991);
  EXPECT_NEAR(shared.half_width(0, 1) / last({late}, 0).half_width(0, 1), 2901.0 / 2976, 1e-12);
  EXPECT_THAT(last({early, late}, 100).half_width.values(), testing::ElementsAreArray(shared.half_width.values()));
  // A twentieth of the history is under 150 steps, however long a span is allowed.
  EXPECT_GT(last({late}, 3000).half_width(0, 1) / last({late}, 0).half_width(0, 1), 0.95);
}

TEST(Backtest, LaterRevisionsReachNeitherForecastNorInterval) {
  Series walk = random_walk(100);
  const BacktestPlan plan{{{walk.view().end(), copy_of(walk.view().last(20))}}};
  const Forecast before = backtest(Persistence(), walk, plan).front();
  for (double& value : walk.values.col(0).last(20)) value *= 100;
  const Forecast after = backtest(Persistence(), walk, plan).front();
  EXPECT_EQ(after.value(0, 0), before.value(0, 0));
  EXPECT_EQ(after.half_width(0, 0), before.half_width(0, 0));
}

TEST(Backtest, GivesChosenLeadsAsAmongAll) {
  const Series walk = random_walk(200);
  BacktestPlan plan{.origins = {{walk.view().end()}}, .steps = 5};
  const Forecast all = backtest(Persistence(), walk, plan).front();
  plan.leads = {5, 2};
  plan.inputs = 1;
  EXPECT_THAT(backtest(Persistence(), walk, plan).front().half_width.values(),
              ElementsAre(all.half_width(4, 0), all.half_width(1, 0)));
  plan.leads = {6};
  EXPECT_THAT(refusal([&] { return backtest(Persistence(), walk, plan); }), testing::HasSubstr("within its steps"));
}

/// Gives away all that it is told: its band is the newest outcome, the latest reading and the forecast's own outcome.
class Telltale final : public IntervalRule {
 public:
  Telltale() : IntervalRule({2, 0.95, ErrorDistribution(10)}) {}
  Band issue(Issued& forecast, double latest) override { return {newest_, latest, forecast.observed}; }

 private:
  void learn(const Issued& verified) override { newest_ = verified.observed; }
  double newest_ = -1;
};

TEST(Replay, TellsARuleNothingPastTheSettledRow) {
  const std::vector<double> observed{0, 10, 20, 30, 40, 50, 60, 70};
  const Trace trace{{{0}, {1}, {2, 1}, {3, 2}, {6}}, {2}};
  const auto told = [&](double Band::* part, const Trace* teacher) {
    Telltale rule;
    return std::vector(std::from_range, replay(trace, 0, observed, rule, teacher) | std::views::transform(part));
  };
  EXPECT_THAT(told(&Band::value, nullptr), ElementsAre(-1, -1, -1, 20, 50));
  EXPECT_THAT(told(&Band::lo, nullptr), ElementsAre(0, 10, 10, 20, 60));
  EXPECT_THAT(told(&Band::hi, nullptr), testing::Each(testing::IsNan()));
  const Trace teacher{{{2}, {5}}, {2}};
  EXPECT_THAT(told(&Band::value, &teacher), ElementsAre(-1, -1, -1, -1, 40));
}

TEST(Scores, MatchArithmeticByHand) {
  Evaluation evaluation;
  evaluation.trials = {
      {"new",
       "v",
       {{.observed = 1, .value = 2, .lo = 0, .hi = 3}, {.observed = 5, .value = 2, .lo = 0, .hi = 3}, {.value = 9}}},
      {"old", "v", {{.observed = 1, .value = 9}, {.observed = 5, .value = 13}}}};
  const Table scores = score_table(evaluation, {.baseline = "old", .scale = 10});
  EXPECT_THAT(scores.numbers("n"), ElementsAre(2, 2));
  EXPECT_THAT(scores.numbers("mae"), ElementsAre(20, 80));
  EXPECT_DOUBLE_EQ(scores.numbers("rmse")[0], 10 * std::sqrt(5));
  EXPECT_THAT(scores.numbers("bias"), ElementsAre(-10, 80));
  EXPECT_THAT(scores.numbers("coverage"), ElementsAre(0.5, testing::IsNan()));
  EXPECT_THAT(scores.numbers("skill"), ElementsAre(0.75, 0));
}

// The baseline's loss exceeds the method's by the sample of hypothesis_test.cpp, whose references apply.
TEST(Comparison, PairsByCutoffWhateverTheRowOrder) {
  Evaluation evaluation;
  evaluation.trials = {{"new", "v", {}}, {"old", "v", {}}};
  Time cutoff{};
  for (const double difference : test_signal(182, 0.2)) {
    for (const int lead : {1, 2}) {
      Prediction p{.lead = lead, .cutoff = cutoff, .time = cutoff + lead * one_day, .observed = 0, .value = -5};
      evaluation.trials[0].predictions.push_back(p);
      p.value = 5 + difference;
      evaluation.trials[1].predictions.insert(evaluation.trials[1].predictions.begin(), p);
    }
    cutoff += one_day;
  }
  evaluation.trials[0].predictions.push_back({.lead = 1, .cutoff = cutoff, .time = cutoff, .observed = 0, .value = 99});
  const Comparison result = compare(to_evaluation(to_table(evaluation, 8)));
  EXPECT_THAT(result.overall.numbers("n"), ElementsAre(182, 182));
  EXPECT_NEAR(result.overall.numbers("t")[0], 3.4770770033057197, 1e-9);
  EXPECT_EQ(result.overall.numbers("dm_lags")[0], 4);
  EXPECT_NEAR(result.overall.numbers("dm")[0], 2.4563027155817303, 1e-9);
  EXPECT_EQ(result.overall.numbers("leads_bonferroni")[0], 2);
  EXPECT_NEAR(result.by_lead.numbers("t_p_bonferroni")[0], 2 * 0.0006347179487140682, 1e-12);
}

}  // namespace
}  // namespace terracast
