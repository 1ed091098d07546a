#include "terracast/workflows/ozone/weather.hpp"

#include <array>
#include <map>

#include "means.hpp"
#include "terracast/workflows/ozone/rules.hpp"

namespace terracast::ozone {
namespace {

/// How a field comes from the hours of a quantity, and from which column of a daily table, if any.
struct Recipe {
  Field field;
  std::string_view hourly;
  std::string_view daily{};
  std::size_t from = 0;
  std::size_t to = 24;
  double (Tally::*summary)() const = &Tally::mean;
};

constexpr auto recipes = std::to_array<Recipe>({
    {Field::temp_max, "temp", "temp_max", 0, 24, &Tally::most},
    {Field::temp_min, "temp", "temp_min", 0, 24, &Tally::least},
    {Field::temp_mean, "temp", "temp_mean"},
    {Field::temp_mean, "", "temp"},
    {Field::dewpoint, "dewpoint", "dewpoint"},
    {Field::pressure, "pressure", "pressure"},
    {Field::humidity, "humidity", "humidity"},
    {Field::morning_humidity, "humidity", "", 6, 12},
    {Field::afternoon_humidity, "humidity", "", 12, 18},
    {Field::precip, "precip", "precip", 0, 24, &Tally::sum},
    {Field::daytime_precip, "precip", "", 8, 18, &Tally::sum},
    {Field::radiation, "radiation", "radiation"},
    {Field::sunshine, "sunshine", "sunshine", 0, 24, &Tally::sum},
    {Field::cloud_cover, "cloud_cover", "cloud_cover", 8, 18},
    {Field::sky, "sky", "sky", 8, 18},
    {Field::later_sky, "", "later_sky"},
    {Field::showers, "", "showers"},
    {Field::wind, "wind_speed", "wind_speed"},
    {Field::east, "east", "east"},
    {Field::north, "north", "north"},
    {Field::later_east, "", "later_east"},
    {Field::later_north, "", "later_north"},
    {Field::night_wind, "wind_speed", "", 0, 6},
    {Field::morning_wind, "wind_speed", "", 6, 12},
    {Field::morning_east, "east", "", 6, 12},
    {Field::morning_north, "north", "", 6, 12},
    {Field::afternoon_wind, "wind_speed", "", 12, 18},
    {Field::afternoon_east, "east", "", 12, 18},
    {Field::afternoon_north, "north", "", 12, 18},
    {Field::o3_model, "", "o3_model"},
});

/// Six-hourly values still cover a span; half a day of them does not.
bool is_covered(std::span<const double> hours) {
  return std::ranges::search_n(hours, 6, true, {}, [](double value) { return std::isnan(value); }).empty();
}

double sky_class(double precip, double dry_sky, double cloud, double humidity) {
  const auto band = [](double value, double low, double high) {
    return std::isnan(value) ? missing : static_cast<double>(value >= low) + static_cast<double>(value >= high);
  };
  if (precip >= 1) return 3 + band(precip, 10, 25);
  const double dry = first_present(dry_sky, first_present(band(cloud, 3, 6.5), band(humidity, 35, 60)));
  return std::isnan(precip) ? dry : first_present(dry, 1);
}

}  // namespace

Matrix daily_weather(const Source& source, std::size_t days, int hours) {
  Matrix weather(days, field_count, missing);
  const auto column = [&](Field field) { return weather.col(static_cast<std::size_t>(field)); };
  std::map<std::string_view, std::vector<double>> by_hour;
  for (const Recipe& recipe : recipes) {
    if (!by_hour.contains(recipe.hourly)) by_hour[recipe.hourly] = source(recipe.hourly, one_hour);
    const std::span<const double> hourly = by_hour[recipe.hourly];
    const std::vector<double> daily = source(hours == 24 ? recipe.daily : "", one_day);
    for (std::size_t day = 0; day < days; ++day) {
      const auto span =
          hourly.subspan(24 * day + recipe.from, std::min(recipe.to, static_cast<std::size_t>(hours)) - recipe.from);
      const double value = is_covered(span) ? (Tally(span).*recipe.summary)() : missing;
      column(recipe.field)[day] = first_present(column(recipe.field)[day], first_present(value, daily[day]));
    }
  }
  if (hours < 24) return weather;
  const std::vector<double> dry_sky = source("dry_sky", one_day);
  const std::vector<double> modelled = source("o3_model", one_hour);
  const Rule within_the_day = rule_named("cn");
  for (std::size_t day = 0; day < days; ++day) {
    double& sky = column(Field::sky)[day];
    sky = first_present(sky, sky_class(column(Field::precip)[day], dry_sky[day], column(Field::cloud_cover)[day],
                                       column(Field::afternoon_humidity)[day]));
    const DailyMaximum maximum = daily_maximum(modelled, day, within_the_day);
    if (maximum.valid) column(Field::o3_model)[day] = maximum.value;
  }
  return weather;
}

}  // namespace terracast::ozone
