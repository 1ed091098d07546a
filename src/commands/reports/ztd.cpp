#include "ztd.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/indices.hpp"
#include "terracast/core/text.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/report/evaluation.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::report {
namespace {

constexpr auto delay_label = "Zenith total delay (mm)";

Layer points_at(std::span<const Site> sites) {
  Layer layer{.mark = Mark::points, .colour = observed_colour};
  for (const Site& site : sites) {
    layer.x.push_back(site.lon);
    layer.y.push_back(site.lat);
    layer.labels.push_back(site.station);
  }
  return layer;
}

Plot value_map(std::string title, Layer points, Numbers values, ColourScale scale) {
  const Region region = region_around(points.x, points.y);
  points.value = std::move(values);
  Plot plot = map_plot(std::move(title), region, {std::move(points)});
  plot.scale = std::move(scale);
  return plot;
}

Numbers half_widths(const Table& table) {
  Numbers widths(table.rows());
  std::ranges::transform(table.numbers("ztd_hi"), table.numbers("ztd"), widths.begin(), std::minus{});
  return widths;
}

std::string range_text(const Table& table, std::string_view noun, double level) {
  Numbers delays = table.numbers("ztd");
  Numbers widths = half_widths(table);
  for (Numbers* cells : {&delays, &widths}) std::erase_if(*cells, [](double mm) { return std::isnan(mm); });
  if (delays.size() == 1 && table.rows() == 1) return forecast_text(table, "ztd", 0, "mm", level);
  const auto [least, most] = std::ranges::minmax(delays);
  return fmt::format("{:.0f} to {:.0f} mm over {}, with a median {:g}% interval of ±{:.1f} mm", least, most,
                     count_of(delays.size(), noun), 100 * level, median(widths));
}

/// The delay and its uncertainty at the table's last time.
Figure latest_maps(const Table& predicted, std::span<const Site> network, double level) {
  const Times& times = predicted.times("time");
  const Time last = std::ranges::max(times);
  std::vector<std::size_t> rows = first_indices(times.size());
  std::erase_if(rows, [&](std::size_t row) { return times[row] != last; });
  const Table table = predicted.select(rows);
  Layer points{.mark = Mark::points, .x = table.numbers("lon"), .y = table.numbers("lat")};
  for (std::size_t row = 0; row < table.rows(); ++row) points.labels.push_back(table.texts("station")[row]);
  Figure figure{"Delay map", fmt::format("At {}. Height explains most of the differences.{}", format_timestamp(last),
                                         network.empty() ? "" : " Black dots are the stations.")};
  for (const auto& [title, values] :
       {std::pair<std::string, Numbers>{"Zenith total delay", table.numbers("ztd")},
        {fmt::format("Half-width of the {:g}% interval", 100 * level), half_widths(table)}}) {
    figure.plots.push_back(value_map(title, points, values, colour_scale("mm", values)));
    auto& layers = figure.plots.back().layers;
    if (!network.empty()) layers.insert(layers.begin(), points_at(network));
  }
  return figure;
}

Figure point_series(const Table& predicted, const ztd::PredictOptions& options) {
  std::map<std::array<double, 3>, std::vector<std::size_t>> rows_at;
  for (std::size_t row = 0; row < predicted.rows(); ++row) {
    rows_at[{predicted.numbers("lon")[row], predicted.numbers("lat")[row], predicted.numbers("height")[row]}].push_back(
        row);
  }
  std::erase_if(rows_at, [](const auto& entry) { return entry.second.size() < 2; });
  Figure figure{
      .title = "Delay in time", .caption = "The band is the interval." + views_note(rows_at.size()), .wide = true};
  for (auto& [place, rows] : rows_at | std::views::take(most_views)) {
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return predicted.times("time")[row]; });
    const std::string name =
        fmt::format("{} {:g}°E {:g}°N {:g} m", predicted.texts("station")[rows.front()], place[0], place[1], place[2]);
    Plot& plot = figure.plots.emplace_back(time_plot(name, delay_label));
    plot.view = name;
    plot.layers.push_back(forecast_line(options.method, predicted.select(rows), "ztd"));
  }
  return figure;
}

/// At the shortest lead; missing for a station that was not scored.
Numbers rmse_by_site(const Trial& trial, std::size_t sites) {
  std::vector<Score> scores(sites);
  const int lead = shortest_lead(trial);
  for (const Prediction& prediction : trial.predictions) {
    if (prediction.lead == lead) scores[prediction.site].add(prediction);
  }
  return {std::from_range, scores | std::views::transform(&Score::rmse)};
}

/// To the nearest station of another fold, or without folds to the nearest other station.
Numbers distances_to_network(std::span<const Site> network, std::span<const Site> folded) {
  std::vector<Vector3> positions;
  for (const Site& site : network) positions.push_back(frame_at(site.lon, site.lat).up);
  const NeighbourIndex index(positions);
  Numbers distances(network.size(), missing);
  for (std::size_t s = 0; s < network.size(); ++s) {
    for (std::size_t count = 8; std::isnan(distances[s]) && count < 8 * network.size(); count *= 4) {
      const auto near = index.nearest(positions[s], count);
      const auto fitted = std::ranges::find_if(
          near, [&](const Neighbour& n) { return n.index != s && folded[n.index].fold != folded[s].fold; });
      if (fitted != near.end()) distances[s] = fitted->distance;
    }
  }
  return distances;
}

/// Evenly spaced in rank from the worst station to the best.
std::vector<std::uint32_t> worst_to_best(const Numbers& errors) {
  std::vector<std::uint32_t> ranked;
  for (std::uint32_t s = 0; s < errors.size(); ++s) {
    if (!std::isnan(errors[s])) ranked.push_back(s);
  }
  std::ranges::stable_sort(ranked, std::greater{}, [&](std::uint32_t s) { return errors[s]; });
  if (ranked.size() <= most_views) return ranked;
  std::vector<std::uint32_t> chosen;
  for (std::size_t i = 0; i < most_views; ++i) chosen.push_back(ranked[i * (ranked.size() - 1) / (most_views - 1)]);
  return chosen;
}

}  // namespace

std::vector<Site> sites_of(std::span<const ztd::Record> records) {
  std::vector<Site> sites;
  for (const auto& record : records) {
    const ztd::Location& at = record.location;
    sites.push_back({.station = record.name, .lon = at.lon, .lat = at.lat, .height = at.height});
  }
  return sites;
}

Page ztd_at_points(std::span<const Site> network, const Table& predicted, const ztd::PredictOptions& options) {
  const double level = options.common.level;
  return {.title = "Tropospheric delay at points",
          .answer = fmt::format("{} gives a zenith total delay of {}.", options.method,
                                range_text(predicted, "point", level)),
          .figures = {latest_maps(predicted, network, level), point_series(predicted, options)},
          .tables = {{"Predictions", predicted, "Delays and water in mm, heights in m."}}};
}

Page ztd_on_grid(std::span<const Site> network, const Gridded& field, const ztd::PredictOptions& options) {
  const double level = options.common.level;
  Figure maps{"Delay map", fmt::format("Colours run from the 2nd to the 98th percentile.{}",
                                       network.empty() ? "" : " Dots are the stations.")};
  for (auto& [title, values] : std::vector<std::pair<std::string, Numbers>>{
           {"Zenith total delay", field.layers.numbers("ztd")},
           {fmt::format("Half-width of the {:g}% interval", 100 * level), half_widths(field.layers)},
           {"Zenith wet delay", field.layers.numbers("zwd")},
           {"Precipitable water", field.layers.numbers("pwv")}}) {
    maps.plots.push_back(field_map(title, field.grid, std::move(values), "mm"));
    if (!network.empty()) maps.plots.back().layers.push_back(points_at(network));
  }
  return {.title = field.title,
          .answer = fmt::format("{} gives a zenith total delay of {}.", options.method,
                                range_text(field.layers, "grid node", level)),
          .figures = {std::move(maps)}};
}

Page ztd_ahead(std::span<const ztd::Record> records, const Table& forecast, const ztd::PredictOptions& options) {
  const double level = options.common.level;
  const auto& names = forecast.texts("station").levels();
  Figure series{.title = "Each station",
                .caption = fmt::format("The band is the {:g}% interval.{}", 100 * level, views_note(names.size())),
                .wide = true};
  for (const std::string& name : names | std::views::take(most_views)) {
    const ztd::Record& record = *std::ranges::find(records, name, &ztd::Record::name);
    const auto first = static_cast<std::size_t>(
        std::ranges::lower_bound(record.times, record.times.back() - 4 * one_day) - record.times.begin());
    Plot& plot = series.plots.emplace_back(time_plot(name, delay_label));
    plot.view = name;
    plot.layers = {observed_line(std::span(record.times).subspan(first), std::span(record.ztd).subspan(first)),
                   forecast_line(options.method, rows_with(forecast, "station", name), "ztd")};
  }
  const Table one = rows_with(forecast, "station", names.front());
  std::string answer = fmt::format("For {} at {}, {} forecasts a zenith total delay of {}.", names.front(),
                                   format_timestamp(one.times("time").back()), options.method,
                                   forecast_text(one, "ztd", one.rows() - 1, "mm", level));
  if (names.size() > 1) {
    answer +=
        fmt::format(" Across all {} stations it runs from {}.", names.size(), range_text(forecast, "forecast", level));
  }
  return {.title = "Tropospheric delay forecast",
          .answer = std::move(answer),
          .figures = {std::move(series), latest_maps(forecast, {}, level)},
          .tables = {{"Forecast", forecast, "Delays in mm, heights in m."}}};
}

Page ztd_evaluation(std::span<const Site> network, const Results& results, const ztd::EvaluateOptions& options) {
  const bool ahead = !options.leads.empty();
  const Study study{&results.predictions, ahead ? "persistence" : options.common.base,
                    [](const std::string&) { return Unit{"mm"}; }};
  Page page = verdict_page(fmt::format("Tropospheric delay: methods {}",
                                       ahead || options.common.train ? "on a later period" : "at held-out stations"),
                           study, results.scores);
  const Layer stations = points_at(network);
  const Numbers heights(std::from_range, network | std::views::transform(&Site::height));
  const Numbers distances = distances_to_network(network, results.predictions.sites);
  Figure maps{"Error by station", fmt::format("Root mean square error{}. Each map has its own colour scale.",
                                              ahead ? " at the shortest lead" : "")};
  const Axis rmse{.label = "RMSE (mm)", .from_zero = true};
  Plot by_height{"Against height", {"Station height (m)"}, rmse};
  Plot by_distance{
      "Against distance to the network", {.label = "Nearest other station in the fit (km)", .from_zero = true}, rmse};
  for (const Trial* trial : study.trials_of("ztd")) {
    const Numbers errors = rmse_by_site(*trial, network.size());
    Numbers scored = errors;
    std::erase_if(scored, [](double mm) { return std::isnan(mm); });
    maps.plots.push_back(value_map(fmt::format("{}: median {} mm", trial->method, rounded(median(scored))), stations,
                                   errors, colour_scale(rmse.label, errors)));
    for (const auto& [plot, x] : {std::pair{&by_height, &heights}, {&by_distance, &distances}}) {
      plot->layers.push_back(
          {.mark = Mark::points, .name = trial->method, .x = *x, .y = errors, .labels = stations.labels});
    }
  }
  Figure series = series_against_methods(study, worst_to_best(by_height.layers.front().y));
  if (network.size() > 1)
    series.caption += " The list runs from its worst station to its best." + views_note(network.size());
  Figure causes{"What the error depends on", "Each point is a station."};
  if (network.size() > 1) causes.plots = {std::move(by_height), std::move(by_distance)};
  page.figures = {errors_by_lead(study), gain_by_lead(study), std::move(maps),
                  std::move(series),     std::move(causes),   causal_beside_look_ahead(study)};
  return page;
}

}  // namespace terracast::report
