#include "terracast/forecast/interval_calibrator.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "terracast/core/random.hpp"

namespace terracast {
namespace {

double width_at(IntervalCalibrator& calibrator, std::int64_t now) {
  calibrator.advance(now);
  return calibrator.half_width();
}

TEST(IntervalCalibrator, RecoversNormalQuantilesAndForgetsOldErrors) {
  Random random(1);
  IntervalCalibrator calibrator(1, 0.95, Calibration{.memory = 5000});
  for (std::int64_t origin = 0; origin < 10'000; ++origin)
    calibrator.hold({.origin = origin, .observed = std::abs(random.normal()) * (origin < 5000 ? 1 : 3)});
  EXPECT_THAT(width_at(calibrator, 9), testing::IsNan());
  EXPECT_NEAR(width_at(calibrator, 5000), 1.96, 0.08);
  EXPECT_NEAR(width_at(calibrator, 10'000), 3 * 1.96, 0.24);
}

TEST(ErrorDistribution, TakesManyErrorsAsItTakesOne) {
  Random random(1);
  std::vector<double> wild(300);
  for (double& error : wild) error = random.normal() / random.normal();
  const double infinity = std::numeric_limits<double>::infinity();
  for (const std::vector<double>& errors : {wild, {2, 2, 2}, {1}, {3, infinity, -1}, {1e308, -1e308, 0}}) {
    ErrorDistribution at_once(1000);
    ErrorDistribution one_by_one(1000);
    at_once.add(errors);
    for (const double error : errors) one_by_one.add(error);
    EXPECT_THAT(at_once.sorted(), testing::ElementsAreArray(one_by_one.sorted()));
    EXPECT_EQ(at_once.in_order(), one_by_one.in_order());
  }
}

TEST(IntervalCalibrator, CoversFromFewErrors) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    IntervalCalibrator calibrator(1, 0.95, Calibration{.memory = 100});
    for (std::int64_t origin = 0; origin < 12; ++origin)
      calibrator.hold({.origin = origin, .observed = std::abs(random.normal())});
    if (std::abs(random.normal()) <= width_at(calibrator, 12)) ++covered;
  }
  EXPECT_NEAR(covered / 4000.0, 0.96, 0.02);
}

TEST(IntervalCalibrator, WidensInABadSpellAndForgetsSoonerAtShortLeads) {
  const auto width = [](const Calibration& calibration, double early, double late) {
    IntervalCalibrator calibrator(1, 0.8, calibration);
    for (std::int64_t origin = 0; origin < 1000; ++origin)
      calibrator.hold({.origin = origin, .observed = origin < 900 ? early : late});
    return width_at(calibrator, 1000);
  };
  EXPECT_NEAR(width({.memory = 2000, .recent = 100}, 1, 2), 2 / std::sqrt(1.3), 0.01);
  EXPECT_NEAR(width({.memory = 2000, .recent = 100}, 2, 1), 2, 0.01);
  EXPECT_NEAR(width({.memory = 2000, .short_memory = 40}, 2, 1), 1, 0.01);
}

TEST(IntervalCalibrator, LearnsAnOutcomeOnlyWhenItIsDue) {
  IntervalCalibrator calibrator(3, 0.95, ErrorDistribution(2));
  for (const std::int64_t origin : {10, 11, 500})
    calibrator.hold({.origin = origin, .centre = 4, .scale = 2, .observed = static_cast<double>(origin)});
  EXPECT_THAT(calibrator.advance(12), testing::IsEmpty());
  EXPECT_THAT(calibrator.advance(13), testing::SizeIs(1));
  EXPECT_THAT(calibrator.errors().sorted(), testing::ElementsAre(3));
  calibrator.advance(9000);
  EXPECT_THAT(calibrator.errors().sorted(), testing::ElementsAre(3.5, 248));
}

TEST(IntervalCalibrator, MarginsFollowTheSkew) {
  Random random(1);
  IntervalCalibrator calibrator(1, 0.9, ErrorDistribution(20'000));
  for (std::int64_t origin = 0; origin < 20'000; ++origin)
    calibrator.hold({.origin = origin, .centre = 1, .observed = -std::log(1 - random.uniform())});
  calibrator.advance(20'000);
  // The exponential distribution's quantiles are -log(1 - p).
  EXPECT_NEAR(calibrator.margins().down, 1 + std::log(0.95), 0.01);
  EXPECT_NEAR(calibrator.margins().up, -std::log(0.05) - 1, 0.1);
}

}  // namespace
}  // namespace terracast
