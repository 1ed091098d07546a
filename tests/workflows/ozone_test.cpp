#include "terracast/workflows/ozone/ozone.hpp"

#include "support.hpp"

namespace terracast::ozone {
namespace {

/// Three days of `background`, with `peak` in the hours [from, to) counted from the second day's midnight.
std::vector<double> hours_with(double background, double peak, int from, int to) {
  std::vector<double> hours(72, background);
  std::fill(hours.begin() + 24 + from, hours.begin() + 24 + to, peak);
  return hours;
}

DailyMaximum second_day(const std::vector<double>& hours, std::string_view rule) {
  return daily_maximum(hours, 1, rule_named(rule));
}

TEST(OzoneRules, EachHasItsOwnWindows) {
  const auto evening_before = hours_with(0, 80, -8, 0);
  EXPECT_EQ(second_day(evening_before, "eu").value, 70);
  EXPECT_EQ(second_day(evening_before, "cn").value, 0);
  const auto night_after = hours_with(0, 80 * one_ppb, 23, 31);
  EXPECT_EQ(truncated_ppb(second_day(night_after, "us").value), 80);
  EXPECT_DOUBLE_EQ(second_day(night_after, "cn").value, 10 * one_ppb);
  EXPECT_EQ(truncated_ppb(second_day(hours_with(0, 80 * one_ppb, 0, 8), "us").value), 10);
}

TEST(OzoneRules, AnIncompleteDayCountsOnlyAboveTheLimit) {
  EXPECT_TRUE(second_day(hours_with(missing, 100, 0, 19), "cn").valid);  // 14 windows
  EXPECT_FALSE(second_day(hours_with(missing, 160, 0, 18), "cn").valid);
  EXPECT_TRUE(second_day(hours_with(missing, 161, 10, 16), "cn").valid);
  EXPECT_EQ(second_day(hours_with(missing, 161, 10, 15), "cn").windows, 0);
  EXPECT_FALSE(second_day(hours_with(missing, 200, 10, 18), "eu").valid);
  // Five hours make a US window if they exceed 70 ppb even with zeros for the rest: 5 * 114 / 8 = 71.25.
  EXPECT_EQ(truncated_ppb(second_day(hours_with(missing, 114 * one_ppb, 10, 15), "us").value), 71);
  EXPECT_FALSE(second_day(hours_with(missing, 113 * one_ppb, 10, 15), "us").valid);
}

TEST(OzoneRules, RoundAsTheAgenciesDo) {
  EXPECT_EQ(rule_named("cn").reported(160.5), 160);
  EXPECT_EQ(rule_named("cn").reported(161.5), 162);
  EXPECT_EQ(rule_named("eu").reported(120.5), 121);
  EXPECT_EQ(truncated_ppb(70.9 * one_ppb), 70);
  for (int ppb = 0; ppb < 300; ++ppb) ASSERT_EQ(truncated_ppb(std::round(ppb * one_ppb * 1000) / 1000), ppb);
}

// The breakpoints of HJ 633, and indexes that the EPA published.
TEST(OzoneRules, Indexes) {
  for (const auto& [ozone, index] : {std::pair(100, 50), {101, 51}, {160, 100}, {161, 101}, {265, 200}, {900, 300}}) {
    EXPECT_EQ(rule_named("cn").index(ozone).value, index);
  }
  EXPECT_EQ(rule_named("cn").index(161).category, "轻度污染");
  for (const auto& [ppb, index] : {std::pair(34, 31), {55, 51}, {61, 71}, {71, 101}}) {
    EXPECT_EQ(rule_named("us").index(ppb * one_ppb).value, index);
  }
}

// Examples 8 and 9 of FAO Irrigation and Drainage Paper 56.
TEST(OzoneWeather, SunOnTheThirdOfSeptemberAtTwentySouth) {
  const Sun sun = sun_at(-20, Spelling<Time>::parse("2001-09-03"));
  EXPECT_NEAR(sun.radiation, 32.2, 0.05);
  EXPECT_NEAR(sun.day_length, 11.7, 0.05);
  EXPECT_EQ(sun_at(80, Spelling<Time>::parse("2001-06-21")).day_length, 24);
}

TEST(OzoneWeather, WordsBecomeClassesAndWind) {
  TableBuilder words;
  words.row().text("weather_text", "雷阵雨转晴").text("wind_text", "西风~南风4级");
  words.row().text("weather_text", "大雾").text("wind_text", "无持续风向微风");
  const Table table = with_weather_as_numbers(words.finish(), {});
  EXPECT_EQ(table.numbers("sky"), (Numbers{3, 2}));
  EXPECT_EQ(table.numbers("later_sky"), (Numbers{0, 2}));
  EXPECT_NEAR(table.numbers("east")[0], 6.7, 0.05);  // The middle of force 4.
  EXPECT_EQ(table.numbers("later_north"), table.numbers("east"));
  EXPECT_EQ(table.numbers("east")[1], 0);
}

TEST(OzoneStack, RecoversItsWeightsOrKeepsThemPositive) {
  Matrix members(50, 3);
  members.place(MatrixView(test_signal(50, 0, 0.1)), 0, 0);
  members.place(MatrixView(test_signal(50, 1, 2)), 0, 1);
  members.place(MatrixView(test_signal(50, 1, 2)), 0, 2);  // Collinear.
  const std::vector<double> observed = Ridge{5, {2, -0.5, 0}}.predict(members);
  const Ridge stack = fit_stack(members, observed, "least-squares");
  EXPECT_NEAR(stack.intercept, 5, 1e-9);
  EXPECT_THAT(stack.coefficients, testing::Pointwise(testing::DoubleNear(1e-9), {2.0, -0.5, 0.0}));
  EXPECT_THAT(fit_stack(members, observed, "nonnegative").coefficients, testing::ElementsAre(testing::Gt(0), 0, 0));
}

TEST(Linkage, AveragesOverMembers) {
  const std::array positions{0.0, 1.0, 3.0, 10.0};
  Matrix distances(4, 4);
  for (std::size_t i = 0; i < 16; ++i) distances.values()[i] = std::abs(positions[i / 4] - positions[i % 4]);
  const std::vector<Merge> merges = average_linkage(distances);
  ASSERT_EQ(merges.size(), 3);
  EXPECT_DOUBLE_EQ(merges[1].distance, 2.5);
  EXPECT_DOUBLE_EQ(merges[2].distance, 26 / 3.0);
  EXPECT_EQ(merges[2].second, std::vector{3UZ});
}

}  // namespace
}  // namespace terracast::ozone
