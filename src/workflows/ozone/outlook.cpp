// Forecasts of the weather, as days.

#include <ranges>

#include "means.hpp"
#include "terracast/core/text.hpp"
#include "terracast/workflows/ozone/rules.hpp"
#include "terracast/workflows/ozone/weather.hpp"

namespace terracast::ozone {
namespace {

/// The mean over the rows of each step, for the table's hourly or daily rows.
std::vector<double> on_steps(const Table& table, std::string_view quantity, Time start, std::size_t days,
                             Duration step) {
  std::vector<Tally> tallies(days * static_cast<std::size_t>(one_day / step));
  if (table.has(quantity)) {
    const Numbers& values = table.numbers(quantity);
    const Numbers& steps = table.numbers("step");
    const Times& times = table.times("time");
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (steps[row] == static_cast<double>(step.count())) {
        tallies[static_cast<std::size_t>((times[row] - start) / step)].add(values[row]);
      }
    }
  }
  return {std::from_range, tallies | std::views::transform(&Tally::mean)};
}

Table rows_of_targets(Table table, const std::vector<std::string>& targets, const Context& context) {
  if (!table.has("station")) return table;
  const Texts& stations = table.texts("station");
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < stations.size(); ++row) {
    if (std::ranges::contains(targets, lower(stations[row]), lower)) rows.push_back(row);
  }
  if (rows.empty() && stations.levels().size() > 1) {
    context.notice("{}: using the mean of its {} stations", table.source(), stations.levels().size());
  }
  return rows.empty() ? table : table.select(rows);
}

}  // namespace

Outlook outlook_of(std::vector<AirFile> files, const std::vector<std::string>& targets, const Context& context) {
  std::vector<Table> tables;
  for (AirFile& file : files) {
    Table table = with_weather_as_numbers(rows_of_targets(std::move(file.table), targets, context), context);
    if (table.has("o3") && !table.has("o3_model")) table.column("o3").name = "o3_model";
    table.columns.push_back(
        {"step", Numbers(table.rows(), static_cast<double>((file.daily ? one_day : one_hour).count()))});
    tables.push_back(std::move(table));
  }
  Outlook outlook;
  outlook.forecasts = WeatherForecasts(stacked(std::move(tables)), [&](const Table& rows) {
    const auto [first, last] = std::ranges::minmax(rows.times("time"));
    const Time start = std::chrono::floor<std::chrono::days>(first);
    const auto days = static_cast<std::size_t>((last - start) / one_day) + 1;
    Matrix weather = daily_weather(
        [&](std::string_view quantity, Duration step) { return on_steps(rows, quantity, start, days, step); }, days);
    for (std::size_t field = 0; field < field_count; ++field) {
      if (!std::isnan(Tally(weather.col(field)).sum())) outlook.fields.set(field);
    }
    return Series{start, one_day, std::vector<std::string>(field_count), std::move(weather)};
  });
  if (outlook.fields.none()) throw InputError("--weather: the forecast covers no whole day of any weather quantity");
  return outlook;
}

}  // namespace terracast::ozone
