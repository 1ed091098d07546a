#include "inputs.hpp"

#include "terracast/forecast/harmonics.hpp"

namespace terracast::ozone {
namespace {

double by_day(const Known& known, Day day, Field afternoon, Field whole) {
  return first_present(known.weather(day, afternoon), known.weather(day, whole));
}

void add_weather(Row& row, const Known& known, Day day) {
  for (std::size_t column = 0; column < field_count; ++column) {
    const auto field = static_cast<Field>(column);
    const double value = known.weather(day, field);
    row.push_back(field == Field::precip || field == Field::daytime_precip ? std::log1p(value) : value);
  }
  row.push_back(known.weather(day, Field::temp_max) - known.weather(day, Field::temp_min));
  row.push_back(known.light(day));
}

/// Ozone forms in sunlit, hot, dry and still air, so these products spare the learners from finding them.
void add_drivers(Row& row, const Known& known, Day day) {
  const auto weather = [&](Field field) { return known.weather(day, field); };
  const double top = known.sun(day).radiation;
  const double heat = weather(Field::temp_max);
  const double sky = weather(Field::sky);
  const double dryness = std::max(1 - by_day(known, day, Field::afternoon_humidity, Field::humidity) / 100, 0.0);
  row.append_range(std::array{
      std::max(heat, 0.0) * known.light(day), known.light(day) / (top + 0.1), top * (1 - std::min(sky, 3.0) / 4),
      std::clamp(sky - 2, 0.0, 1.0), std::sqrt(std::exp(magnus(heat)) * dryness),
      top / (1 + by_day(known, day, Field::afternoon_wind, Field::wind)),
      top * by_day(known, day, Field::afternoon_east, Field::east),
      top * by_day(known, day, Field::afternoon_north, Field::north), known.light(day) - known.light(day - 1)});
  for (const Field field : {Field::temp_max, Field::temp_min, Field::dewpoint, Field::pressure, Field::humidity,
                            Field::wind, Field::east, Field::north}) {
    row.push_back(weather(field) - known.weather(day - 1, field));
  }
  // A chemistry model's forecast, less its latest error.
  row.push_back(weather(Field::o3_model) + known.ozone(known.cutoff()) -
                known.weather(known.cutoff(), Field::o3_model));
}

/// The pressure of water vapour over that at 0 deg C, which tells clean maritime air from continental air. Without a
/// humidity, the night's lowest temperature stands in for the dew point.
double moisture(const Known& known, Day day) {
  const auto weather = [&](Field field) { return known.weather(day, field); };
  const double temp =
      first_present(weather(Field::temp_mean), (weather(Field::temp_max) + weather(Field::temp_min)) / 2);
  return first_present(std::exp(magnus(temp)) * by_day(known, day, Field::afternoon_humidity, Field::humidity) / 100,
                       std::exp(magnus(weather(Field::temp_min))));
}

}  // namespace

void add_nine(Row& row, const Known& known, Day last) {
  const Day day = last + known.day() - known.cutoff();
  const Day before = known.looks_ahead() ? day - 1 : last;
  const auto of_the_day = [&](Field field) { return known.looks_ahead() ? known.weather(day, field) : missing; };
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(known.time(day))};
  row.append_range(std::array{known.smoothed_ozone(last), known.weather(before, Field::temp_max), known.light(before),
                              known.sun(day - 1).day_length, known.weather(before, Field::sky),
                              of_the_day(Field::temp_max), known.sun(day).day_length, of_the_day(Field::sky),
                              static_cast<double>(static_cast<unsigned>(date.month()))});
}

void add_season(Row& row, const Known& known) {
  const Matrix terms = harmonic_design(std::array{365.25, 365.25 / 2}, to_mjd(known.time(known.day())), 1);
  row.append_range(std::array{terms(0, 3), terms(0, 2), terms(0, 5), terms(0, 4)});  // Each sine, then its cosine.
}

void add_everything(Row& row, const Known& known) {
  const Day last = known.cutoff();
  const Day day = known.day();
  const Day before = known.looks_ahead() ? day - 1 : last;
  for (const double ozone : {known.ozone(last), known.ozone(last - 1), known.ozone_over(last - 1, 7).mean(),
                             known.ozone_over(last - 1, 30).mean()}) {
    row.push_back(root(ozone));
  }
  for (std::size_t column = 1; column < known.air_columns(); ++column) row.push_back(known.air(column));
  const std::chrono::weekday weekday{std::chrono::floor<std::chrono::days>(known.time(day))};
  row.append_range(std::array{known.sun(day).radiation, weekday.iso_encoding() >= 6 ? 1.0 : 0.0});
  add_season(row, known);
  add_weather(row, known, before);
  if (known.looks_ahead()) {
    add_weather(row, known, day);
    add_drivers(row, known, day);
    row.push_back(moisture(known, day));
  }
  row.push_back(moisture(known, before));
}

}  // namespace terracast::ozone
