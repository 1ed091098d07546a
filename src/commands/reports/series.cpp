#include "series.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/soil_columns.hpp"
#include "terracast/report/evaluation.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/series/series.hpp"

namespace terracast::report {
namespace {

constexpr std::size_t rows_decomposed = 1000;
constexpr std::size_t most_variables_told = 3;
constexpr auto rain_colour = "#56b4e980";

std::vector<std::string> stations_in(const Table& table) {
  return table.has("station") ? table.texts("station").levels() : std::vector<std::string>{""};
}

std::string label(const std::string& station, const std::string& variable) {
  return station.empty() ? variable : fmt::format("{}: {}", station, variable);
}

std::string soil_unit(const std::string& variable) { return variable == "storage" ? "mm" : "m³/m³"; }

/// The rows with a time in (from, to].
Table between(const Table& table, Time from, Time to) {
  const Times& times = table.times("time");
  std::vector<std::size_t> rows = first_indices(times.size());
  std::erase_if(rows, [&](std::size_t row) { return times[row] <= from || times[row] > to; });
  return table.select(rows);
}

/// Hangs each day's total from the top of the plot.
void add_rain(Plot& plot, std::string name, const Table& rows, std::string colour) {
  std::map<Time, double> days;
  for (const auto [time, mm] : std::views::zip(rows.times("time"), rows.numbers_or_missing("precip"))) {
    if (mm >= 0) days[std::chrono::floor<std::chrono::days>(time - Duration{1}) + one_day / 2] += mm;
  }
  if (days.empty()) return;
  plot.hanging_label = "Rain (mm/day)";
  plot.layers.push_back({.mark = Mark::bars,
                         .name = std::move(name),
                         .x = {std::from_range, days | std::views::keys | std::views::transform(seconds)},
                         .y = {std::from_range, days | std::views::values},
                         .colour = std::move(colour),
                         .hanging = true});
}

/// Of an archive, the newest forecast that was issued by the cutoff.
Table known_at(const Table& weather, Time cutoff) {
  if (!weather.has("issued")) return weather;
  const Times& issued = weather.times("issued");
  Time newest = no_time;
  for (const Time time : issued) newest = time <= cutoff ? std::max(newest, time) : newest;
  std::vector<std::size_t> rows = first_indices(issued.size());
  std::erase_if(rows, [&](std::size_t row) { return issued[row] != newest; });
  return weather.select(rows);
}

/// The names of the columns that have a forecast.
std::vector<std::string> variables_in(const Table& forecast) {
  std::vector<std::string> names;
  for (const Column& column : forecast.columns) {
    if (forecast.has(column.name + "_lo") && !std::isnan(forecast.numbers(column.name).back())) {
      names.push_back(column.name);
    }
  }
  return names;
}

std::string forecast_answer(const Table& forecast, bool is_soil, const RollingPredictOptions& options) {
  const std::vector<std::string> stations = stations_in(forecast);
  const Table rows = rows_with(forecast, "station", stations.front());
  std::vector<std::string> values;
  for (const std::string& name : variables_in(rows) | std::views::take(most_variables_told)) {
    values.push_back(
        fmt::format("{} = {}", name,
                    forecast_text(rows, name, rows.rows() - 1, is_soil ? soil_unit(name) : "", options.common.level)));
  }
  return fmt::format("For {}{}, {} forecasts {}.{}", stations.front().empty() ? "" : stations.front() + " at ",
                     format_time(rows.times("time").back()), options.method, fmt::join(values, "; "),
                     stations.size() > 1 ? fmt::format(" There are {} stations in all.", stations.size()) : "");
}

void add_components(Figure& figure, const Table& rows, const std::string& column, const std::string& station,
                    const std::string& unit) {
  for (const Column& part : rows.columns) {
    const auto* values = std::get_if<Numbers>(&part.cells);
    if (values == nullptr) continue;
    Plot& plot = figure.plots.emplace_back(time_plot(label(station, part.name), with_unit(column, unit)));
    plot.view = station;
    plot.layers.push_back(observed_line(rows.times("time"), *values));
    plot.layers.back().in_legend = false;
    if (part.name != column) plot.layers.back().colour = nth_colour(6);
  }
}

/// Of the first station's latest readings; empty if they are too few.
Figure latest_decomposition(const Readings& readings, const std::string& column, const RollingOptions& options,
                            const Context& context) {
  Figure figure{"Decomposition",
                "TVF-EMD of the latest readings, fastest component first. It is for the eye: every value depends on "
                "later ones, and no causal forecast uses it."};
  if (readings.stations.empty() || !readings.stations.front().rows.has(column)) return figure;
  const auto& [name, all] = readings.stations.front();
  const Table known = rows_until(all, options.until);
  const std::vector<std::size_t> rows = first_indices(known.rows());
  const std::array latest{StationRows{"", known.select(std::span(rows).last(std::min(rows.size(), rows_decomposed)))}};
  if (rows.empty()) return figure;
  try {
    add_components(figure, series::decompose(latest, {.common = {.columns = {column}, .step = readings.step}}, context),
                   column, name, readings.is_soil ? soil_unit(column) : "");
  } catch (const InputError&) {
    figure.plots.clear();
  }
  return figure;
}

/// One view for each variable, with a plot for each component's search.
Figure convergence(std::span<const Fit> fits) {
  Figure figure{"Optimiser convergence", "The best value so far in the search for each component's hidden layer."};
  Texts labels;
  std::map<std::pair<std::uint32_t, std::size_t>, Plot> plots;
  for (const Fit& fit : fits) {
    if (fit.report.convergence.empty()) continue;
    // Looking ahead lowers the fitness so far that it would flatten the other curves.
    const std::string name = fit.label + (looks_ahead(fit.method) ? " (look-ahead)" : "");
    labels.push_back(name);
    const std::uint32_t view = labels.code(labels.size() - 1);
    for (std::size_t c = 0; c < fit.report.convergence.size() && view < most_views; ++c) {
      const Numbers& best = fit.report.convergence[c];
      if (best.empty()) continue;
      const Plot empty{.title = fmt::format("{}, component {}", name, c + 1),
                       .x = {"Iteration"},
                       .y = {"Best fitness (lower is better)"},
                       .view = name};
      plots.try_emplace({view, c}, empty)
          .first->second.layers.push_back(
              {.name = fit.method, .x = {std::from_range, std::views::iota(1UZ, best.size() + 1)}, .y = best});
    }
  }
  figure.plots.append_range(plots | std::views::values);
  if (labels.levels().size() > most_views)
    figure.caption += fmt::format(" Thinned to the first {} series.", most_views);
  return figure;
}

/// The readings before a forecast: five times its length, and at least 60.
Table lead_up(const Readings& readings, const std::string& station, const Times& ahead, Time cutoff) {
  constexpr std::size_t fewest = 60;
  const auto own = std::ranges::find(readings.stations, station, &StationRows::name);
  if (own == readings.stations.end()) return {{{"time", Times{}}}};
  const Table known = rows_until(own->rows, cutoff);
  const Time enough = known.rows() > fewest ? known.times("time")[known.rows() - fewest - 1] : no_time;
  return between(known, std::min(enough, cutoff - 5 * (ahead.back() - ahead.front())), cutoff);
}

/// @param rows  the station's own forecast.
std::vector<Plot> station_plots(const std::string& station, const Readings& readings, const Table& weather,
                                const Table& rows, const RollingPredictOptions& options,
                                std::optional<double> threshold) {
  const Times& ahead = rows.times("time");
  const Time cutoff = std::min(ahead.front() - Duration{1}, options.common.until.value_or(Time::max()));
  const Table past = lead_up(readings, station, ahead, cutoff);
  const Time last_read = past.rows() > 0 ? past.times("time").back() : cutoff;
  std::vector<Plot> plots;
  for (const std::string& name : variables_in(rows)) {
    Plot& plot =
        plots.emplace_back(time_plot(label(station, name), with_unit(name, readings.is_soil ? soil_unit(name) : "")));
    plot.view = station;
    if (past.has(name)) plot.layers.push_back(observed_line(past.times("time"), past.numbers(name)));
    plot.layers.push_back(forecast_line(options.method, rows, name));
    if (threshold && rows.has(name + "_p_below")) plot.guides.push_back({*threshold, "threshold"});
    if (readings.is_soil) add_rain(plot, "rain", past, rain_colour);
    if (weather.rows() == 0) continue;
    const Table expected = known_at(rows_of_station(weather, station), last_read);
    add_rain(plot, "forecast rain", between(expected, last_read, ahead.back()), "#44aa9980");
  }
  return plots;
}

}  // namespace

Page series_forecast(const Readings& readings, const Table& weather, const Table& forecast,
                     const RollingPredictOptions& options, std::optional<double> threshold, const Context& context) {
  const std::vector<std::string> stations = stations_in(forecast);
  Figure figure{.title = readings.is_soil ? "Each depth" : "Forecast",
                .caption = fmt::format("The band is the {:g}% interval.{}", 100 * options.common.level,
                                       views_note(stations.size())),
                .wide = true};
  for (const std::string& station : stations | std::views::take(most_views)) {
    figure.plots.append_range(
        station_plots(station, readings, weather, rows_with(forecast, "station", station), options, threshold));
  }
  const std::vector<std::string> first = variables_in(rows_with(forecast, "station", stations.front()));
  return {.title = readings.is_soil ? "Soil moisture forecast" : "Series forecast",
          .answer = forecast_answer(forecast, readings.is_soil, options),
          .figures = {std::move(figure),
                      latest_decomposition(readings, first.empty() ? "" : first.front(), options.common, context)},
          .tables = {{"Forecast", forecast, readings.is_soil ? "Moisture in m³/m³, storage in mm." : ""}}};
}

Page series_evaluation(const Readings& readings, const RollingResults& done, const RollingEvaluateOptions& options,
                       const Context& context) {
  const Evaluation& evaluation = done.results.predictions;
  const Study study{&evaluation, "persistence", [&](const std::string& variable) {
                      if (!readings.is_soil) return Unit{};
                      return is_moisture(variable) ? Unit{"vol %", 100} : Unit{"mm"};
                    }};
  Page page = verdict_page(fmt::format("{}: methods on the test period", readings.is_soil ? "Soil moisture" : "Series"),
                           study, done.results.scores);
  const std::vector sites(std::from_range, std::views::iota(0U, static_cast<std::uint32_t>(evaluation.sites.size())));
  Figure series = series_against_methods(study, sites);
  for (Plot& plot : series.plots) {
    const auto own = std::ranges::find(readings.stations, plot.view, &StationRows::name);
    const Numbers& shown = plot.layers.back().x;
    if (!readings.is_soil || own == readings.stations.end() || shown.empty()) continue;
    const auto time = [](double x) { return Time{Duration{std::llround(x)}}; };
    add_rain(plot, "rain", between(own->rows, time(shown.front()), time(shown.back())), rain_colour);
  }
  page.figures = {
      errors_by_lead(study),  gain_by_lead(study),
      std::move(series),      causal_beside_look_ahead(study),
      convergence(done.fits), latest_decomposition(readings, study.variables().front(), options.common, context)};
  return page;
}

Page series_decomposition(const Table& components, const std::string& column) {
  const std::vector<std::string> stations = stations_in(components);
  Figure figure{.title = "Components",
                .caption = "The series, then its components from fastest to slowest." + views_note(stations.size()),
                .wide = true};
  TableBuilder summary;
  for (const std::string& station : stations | std::views::take(most_views)) {
    Table rows = rows_with(components, "station", station);
    std::erase_if(rows.columns, [&](const Column& part) {  // Stations may have different numbers of components.
      const auto* values = std::get_if<Numbers>(&part.cells);
      return values != nullptr && std::isnan(values->front());
    });
    add_components(figure, rows, column, station, "");
    for (const Column& part : rows.columns) {
      const auto* values = std::get_if<Numbers>(&part.cells);
      if (values == nullptr || part.name == column) continue;
      const double middle = mean(*values);
      const auto crossings =
          static_cast<double>(std::ranges::count_if(*values | std::views::pairwise, [&](const auto& pair) {
            return (std::get<0>(pair) < middle) != (std::get<1>(pair) < middle);
          }));
      const double days = (seconds(rows.times("time").back()) - seconds(rows.times("time").front())) / 86'400;
      summary.row()
          .text("station", station)
          .text("component", part.name)
          .number("deviation", std::sqrt(variance(*values)));
      summary.number("period (days)", crossings >= 2 ? 2 * days / crossings : missing);
    }
  }
  Table table = summary.finish();
  const Table first = rows_with(table, "station", stations.front());
  if (!components.has("station")) table.remove("station");
  const Numbers& deviations = first.numbers("deviation");
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(deviations) - deviations.begin());
  const double period = first.numbers("period (days)")[largest];
  return {
      .title = "Decomposition",
      .answer = fmt::format("TVF-EMD splits {} into {}. The largest is {}, with a standard deviation of {}{}.",
                            label(stations.front(), column), count_of(first.rows(), "component"),
                            first.texts("component")[largest], rounded(deviations[largest]),
                            std::isnan(period) ? "" : fmt::format(" and a mean period of {} days", rounded(period))),
      .cautions = {"Look-ahead: every component depends on later values. Do not train a forecast on them."},
      .figures = {std::move(figure)},
      .tables = {{"Summary", std::move(table), "The mean period comes from the crossings of a component's mean."},
                 {"Values", components}}};
}

}  // namespace terracast::report
