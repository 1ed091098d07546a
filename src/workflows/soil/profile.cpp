#include "profile.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/soil_columns.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::soil {
namespace {

constexpr std::size_t fewest_readings = 10;
constexpr std::size_t most_training_days = 5 * std::size_t{365};
constexpr double least_range = 0.05;  // m3/m3
constexpr double mild = 15;           // deg C, where temperature is not measured.

std::vector<double> readings_of(std::span<const double> values) {
  std::vector<double> readings;
  std::ranges::copy_if(values, std::back_inserter(readings), [](double value) { return !std::isnan(value); });
  return readings;
}

void add_depth(Profile& profile, SeriesView history, std::size_t variable) {
  const std::vector<double> readings = readings_of(history.values.col(variable));
  if (readings.size() < fewest_readings) return;
  const auto [least, most] = std::ranges::minmax(readings);
  profile.depths.push_back({variable, least, std::max(most - least, least_range)});
}

}  // namespace

Surroundings::Surroundings(const Profile& profile)
    : profile_(&profile),
      temperature_(profile.mean_temperature),
      daily_temperature_(static_cast<double>(profile.steps_per_day)),
      weekly_temperature_(7 * static_cast<double>(profile.steps_per_day)),
      weekly_deficit_(7 * static_cast<double>(profile.steps_per_day)) {}

void Surroundings::update(SeriesView history, std::size_t row) {
  const std::size_t last = history.values.cols() - 1;
  rain_ = std::fmax(history.values(row, last - 1), 0);
  if (!std::isnan(history.values(row, last))) temperature_ = history.values(row, last);
  daily_temperature_.add(temperature_);
  weekly_temperature_.add(temperature_);
  const ScaledDepth& above = profile_->above;
  const double shortfall = (1 - above(history.values(row, above.variable))) * above.range;
  if (!std::isnan(shortfall)) weekly_deficit_.add(10 * profile_->depth_cm * std::max(shortfall, 0.0));
  if (steps_to_thaw_ > 0) --steps_to_thaw_;
  if (weekly_temperature_() < 0) steps_to_thaw_ = 14 * profile_->steps_per_day;
  conditions_ = {daily_temperature_(), (weekly_temperature_() - profile_->mean_temperature) / 10, weekly_deficit_(),
                 steps_to_thaw_ > 0};
}

Profile fit_profile(SeriesView history, const std::optional<Bucket::Parameters>& known_bucket) {
  Profile profile{.steps_per_day = static_cast<std::size_t>(one_day / history.step)};
  history = history.last(most_training_days * profile.steps_per_day);
  add_depth(profile, history, 0);
  if (profile.depths.empty()) throw TooLittleHistory("auto needs {} readings to train on", fewest_readings);
  profile.depth_cm = moisture_depth(history.names.front()).value_or(0);
  const std::size_t depths = history.names.size() - 2;
  std::size_t below = 1;
  while (below < depths && moisture_depth(history.names[below]) < profile.depth_cm) ++below;
  if (below > 1) add_depth(profile, history, below - 1);
  profile.above = profile.depths.back();
  if (below < depths) add_depth(profile, history, below);
  const std::vector<double> temperatures = readings_of(history.values.col(depths + 1));
  profile.mean_temperature = temperatures.empty() ? mild : mean(temperatures);

  std::vector<double> moisture;
  std::vector<double> rain;
  std::vector<Conditions> conditions;
  Surroundings surroundings(profile);
  for (std::size_t row = 0; row < history.size(); ++row) {
    surroundings.update(history, row);
    moisture.push_back(profile.depths.front()(history.values(row, 0)));
    rain.push_back(surroundings.rain());
    conditions.push_back(surroundings.conditions());
  }
  profile.bucket =
      known_bucket ? *known_bucket : fit_bucket({moisture, rain, conditions}, profile.depth_cm, profile.steps_per_day);
  return profile;
}

}  // namespace terracast::soil
