#include "velocity.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/report/evaluation.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/velocity/clusters.hpp"

namespace terracast::report {
namespace {

constexpr auto unit = "mm/yr";
constexpr auto strain_unit = "nanostrain/yr";
constexpr std::size_t most_clustered_unasked = 5000;

/// The stations as the methods see them, with repeated rows merged.
Table table_of(const velocity::Network& network) {
  TableBuilder table;
  for (const velocity::Station& s : network.stations) {
    table.row().text("station", s.name).number("lon", s.lon).number("lat", s.lat);
    table.number("ve", s.velocity[0]).number("vn", s.velocity[1]);
    table.number("se", s.sigma[0]).number("sn", s.sigma[1]).number("corr", s.corr);
  }
  return table.finish();
}

Region region_of(const Table& points) { return region_around(points.numbers("lon"), points.numbers("lat")); }

Layer arrows(std::string name, const Table& points) {
  Layer layer{.mark = Mark::arrows,
              .name = std::move(name),
              .x = points.numbers("lon"),
              .y = points.numbers("lat"),
              .east = points.numbers("ve"),
              .north = points.numbers("vn")};
  if (layer.name == "observed") layer.colour = observed_colour;
  if (points.has("se")) {
    layer.east_error = points.numbers("se");
    layer.north_error = points.numbers("sn");
    layer.correlation = points.numbers("corr");
  }
  for (std::size_t row = 0; row < points.rows(); ++row) layer.labels.push_back(points.texts("station")[row]);
  return layer;
}

Plot arrow_map(std::string title, const Region& region, Layer layer, const ArrowKey& key) {
  layer.in_legend = false;
  Plot plot = map_plot(std::move(title), region, {std::move(layer)});
  plot.key = key;
  return plot;
}

/// Modelled minus observed, with the observations' own errors.
Layer residuals(Layer modelled, const Layer& observed) {
  Layer layer = observed;
  std::ranges::transform(modelled.east, observed.east, layer.east.begin(), std::minus{});
  std::ranges::transform(modelled.north, observed.north, layer.north.begin(), std::minus{});
  layer.name = std::move(modelled.name);
  layer.colour.clear();
  return layer;
}

/// Large enough for the ellipses too.
ArrowKey residual_key(Layer misfit) {
  for (std::size_t i = 0; i < misfit.east.size(); ++i) {
    misfit.east[i] = std::hypot(misfit.east[i], 5 * misfit.east_error[i]);
  }
  return key_for(misfit, unit);
}

Figure clusters(const velocity::Network& unordered, std::optional<int> count, const Context& context) {
  const velocity::Network network = velocity::in_fitting_order(unordered);
  const velocity::StationClusters found(network, count, context);
  const Table stations = found.station_table(network);
  Plot map = map_plot(fmt::format("Clusters, K = {}", found.count()), region_of(stations));
  for (std::size_t k = 0; k < found.count(); ++k) {
    map.layers.push_back({.mark = Mark::points, .name = fmt::to_string(k), .colour = nth_colour(k)});
  }
  for (std::size_t row = 0; row < stations.rows(); ++row) {
    Layer& layer = map.layers[static_cast<std::size_t>(stations.numbers("cluster")[row])];
    layer.x.push_back(stations.numbers("lon")[row]);
    layer.y.push_back(stations.numbers("lat")[row]);
    layer.labels.push_back(stations.texts("station")[row]);
  }
  Figure figure{"Clusters", "How klsc groups all the stations by position and velocity.", {std::move(map)}};
  const Table indices = found.index_table();
  if (indices.rows() == 0) return figure;
  const Table chosen = rows_with(indices, "chosen", "yes");
  for (const auto& [column, title] : {std::pair{"silhouette", "Silhouette (higher is better)"},
                                      {"davies_bouldin", "Davies–Bouldin (lower is better)"},
                                      {"calinski_harabasz", "Calinski–Harabasz (higher is better)"}}) {
    const Layer all{.x = indices.numbers("clusters"), .y = indices.numbers(column), .colour = neutral_colour};
    const Layer best{Mark::points, "chosen K", chosen.numbers("clusters"), chosen.numbers(column)};
    figure.plots.push_back({title, {"Clusters, K"}, {"Index"}, {all, best}});
    figure.plots.back().layers.back().colour = nth_colour(1);
  }
  return figure;
}

/// Extension and compression at about 20 nodes each way.
void add_principal_axes(Plot& plot, const Gridded& field) {
  const Grid& grid = field.grid;
  Layer extension{.mark = Mark::strokes, .name = "extension", .colour = "#0072b2"};
  Layer compression{.mark = Mark::strokes, .name = "compression", .colour = "#d55e00"};
  Layer largest;
  const std::size_t stride = std::max(grid.lon.size(), grid.lat.size()) / 20 + 1;
  for (std::size_t node = 0; node < grid.size(); ++node) {
    if (node % grid.lon.size() % stride != stride / 2 || node / grid.lon.size() % stride != stride / 2) continue;
    for (const auto& [name, turn] : {std::pair{"e1", 0.0}, {"e2", 90.0}}) {
      const double rate = field.layers.numbers(name)[node];
      const double azimuth = (field.layers.numbers("azimuth")[node] + turn) * degree;
      if (std::isnan(rate)) continue;
      for (Layer* layer : {rate > 0 ? &extension : &compression, &largest}) {
        layer->x.push_back(grid.lon_of(node));
        layer->y.push_back(grid.lat_of(node));
        layer->east.push_back(rate * std::sin(azimuth));
        layer->north.push_back(rate * std::cos(azimuth));
      }
    }
  }
  plot.key = key_for(largest, strain_unit);
  plot.layers = {std::move(extension), std::move(compression)};
  plot.note = fmt::format("Axes at one node in {} each way, and no longer than twice the key.", stride);
}

Figure maps_of(Figure figure, const Gridded& field, std::initializer_list<std::pair<const char*, const char*>> wanted,
               const char* label) {
  for (const auto& [name, title] : wanted) {
    if (!field.layers.has(name)) continue;
    const std::string_view quantity = name;
    const bool signed_about_zero = quantity == "vu" || quantity == "dilatation" || quantity == "rotation";
    figure.plots.push_back(field_map(title, field.grid, field.layers.numbers(name),
                                     quantity == "rotation" ? "nanoradian/yr" : label, signed_about_zero));
  }
  return figure;
}

Figure strain_maps(const Gridded& field) {
  Figure figure =
      maps_of({"Strain rate", "Extension and anticlockwise rotation are positive."}, field,
              {{"max_shear", "Maximum shear"}, {"dilatation", "Dilatation"}, {"rotation", "Rotation"}}, strain_unit);
  if (figure.plots.empty()) return figure;
  Plot axes = figure.plots.front();
  axes.title = "Principal axes";
  add_principal_axes(axes, field);
  figure.plots.insert(figure.plots.begin(), std::move(axes));
  return figure;
}

/// A grid of about 60 nodes each way over the stations, with strain rates. It has no layers if all nodes are masked.
Gridded overview(velocity::Predictor& predictor, const Region& region, velocity::PredictOptions options,
                 const Context& context) {
  const double step = std::max(region.east - region.west, region.north - region.south) / 60;
  const Spacing spacing{(region.east - region.west) / std::round((region.east - region.west) / step),
                        (region.north - region.south) / std::round((region.north - region.south) / step)};
  options.strain = true;
  try {
    return predictor.on_grid({.region = region, .spacing = spacing}, options, context);
  } catch (const InputError&) {
    return {};
  }
}

void add_field_figures(Page& page, const Gridded& field, const Gridded& with_strain) {
  page.figures.push_back(
      maps_of({"Components", "Blank nodes are far from any station. Colours run from the 2nd to the 98th percentile."},
              field, {{"ve", "East velocity"}, {"vn", "North velocity"}, {"vu", "Upward velocity"}}, unit));
  page.figures.push_back(maps_of({"Uncertainty", "One standard error of the field."}, field,
                                 {{"se", "East error"}, {"sn", "North error"}, {"su", "Upward error"}}, unit));
  page.figures.push_back(strain_maps(with_strain));
}

Page field_page(velocity::Predictor& predictor, const Table* points, const Gridded* grid,
                const velocity::PredictOptions& options, const Context& context) {
  const velocity::Network& network = predictor.horizontal();
  const Table merged = table_of(network);
  const Region region = region_of(merged);
  velocity::PredictOptions plain = options;
  plain.strain = false;
  plain.no_errors = true;
  const Layer observed = arrows("observed", merged);
  const Layer modelled = arrows(options.method, predictor.at(merged, plain, context));
  const Layer misfit = residuals(modelled, observed);
  const ArrowKey key = key_for(observed, unit);

  Page page{"Crustal velocity field"};
  page.answer = fmt::format(" It fits the {} with an RMS residual of {} mm/yr east and {} north.",
                            count_of(merged.rows(), "station"), rounded(root_mean_square(misfit.east)),
                            rounded(root_mean_square(misfit.north)));
  page.figures.push_back(
      {"Velocities",
       "Ellipses are 95% regions. Residuals are modelled minus observed, at their own scale.",
       {arrow_map("Observed", region, observed, key), arrow_map("Modelled by " + options.method, region, modelled, key),
        arrow_map("Residual", region, misfit, residual_key(misfit))}});
  page.figures.back().wide = true;
  if (points != nullptr && points->numbers("lon") != predictor.stations().numbers("lon")) {
    page.figures.back().plots.push_back(
        arrow_map("Predicted at the points", region_of(*points), arrows(options.method, *points), key));
  }
  if (grid != nullptr && options.strain) {
    add_field_figures(page, *grid, *grid);
  } else {
    const Gridded own = overview(predictor, region, options, context);
    add_field_figures(page, grid == nullptr ? own : *grid, own);
    page.figures.back().caption += " This coarse grid can miss narrow zones; -R, -I and --strain give a finer one.";
  }
  if (options.method == "klsc") page.figures.push_back(clusters(network, options.settings.clusters, context));
  Figure spread{"Residuals",
                "At the fitted stations, so smaller than errors elsewhere; velocity evaluate gives those."};
  for (const auto& [title, values] : {std::pair{"East", &misfit.east}, {"North", &misfit.north}}) {
    spread.plots.push_back(
        histogram(title, with_unit("Modelled minus observed", unit), {{.name = options.method, .x = *values}}));
  }
  page.figures.push_back(std::move(spread));
  return page;
}

std::string speeds_text(const Table& table, std::string_view noun, const std::string& method) {
  Numbers speeds;
  for (const auto [east, north] : std::views::zip(table.numbers("ve"), table.numbers("vn"))) {
    if (!std::isnan(east + north)) speeds.push_back(std::hypot(east, north));
  }
  const auto [least, most] = std::ranges::minmax(speeds);
  return fmt::format("The {} field moves at {}{:.1f} mm/yr over {}.", method,
                     least < most ? fmt::format("{:.1f} to ", least) : "", most, count_of(speeds.size(), noun));
}

}  // namespace

Page velocity_at_points(velocity::Predictor& predictor, const Table& predicted, const velocity::PredictOptions& options,
                        const Context& context) {
  Page page = field_page(predictor, &predicted, nullptr, options, context);
  page.answer.insert(0, predicted.rows() > 1
                            ? speeds_text(predicted, "point", options.method)
                            : fmt::format("At the point, {} gives ve = {} and vn = {}.", options.method,
                                          forecast_text(predicted, "ve", 0, unit, options.level),
                                          forecast_text(predicted, "vn", 0, unit, options.level)));
  page.tables.push_back({"Predictions", predicted, "In mm/yr; distances to the nearest station in km."});
  return page;
}

Page velocity_on_grid(velocity::Predictor& predictor, const Gridded& field, const velocity::PredictOptions& options,
                      const Context& context) {
  Page page = field_page(predictor, nullptr, &field, options, context);
  page.answer.insert(0, speeds_text(field.layers, "grid node", options.method));
  return page;
}

Page velocity_evaluation(const Table& stations, const Results& results, const velocity::EvaluateOptions& options,
                         const Context& context) {
  const Study study{&results.predictions, std::string(velocity::baseline),
                    [](const std::string&) { return Unit{unit}; }};
  Page page = verdict_page("Crustal velocity: methods at held-out stations", study, results.scores);
  const velocity::Network network = velocity::horizontal_network(stations, context);
  const Table merged = table_of(network);
  const Region region = region_of(merged);
  const auto east = study.trials_of("ve");
  const auto north = study.trials_of("vn");
  std::vector<std::size_t> scored;  // The horizontal network's stations are the first sites, in order.
  for (const Prediction& prediction : east.front()->predictions) scored.push_back(prediction.site);
  const Layer observed = arrows("observed", merged.select(scored));
  const ArrowKey key = key_for(observed, unit);

  Figure velocities{"Velocities",
                    "Each station is predicted without it. Ellipses are 95% regions of the observations."};
  velocities.plots.push_back(arrow_map("Observed", region, observed, key));
  Figure misfits{"Residual arrows", "Predicted minus observed. All methods share one scale."};
  for (const auto [ve, vn] : std::views::zip(east, north)) {
    Layer modelled{
        .mark = Mark::arrows, .name = ve->method, .x = observed.x, .y = observed.y, .labels = observed.labels};
    modelled.east.append_range(ve->predictions | std::views::transform(&Prediction::value));
    modelled.north.append_range(vn->predictions | std::views::transform(&Prediction::value));
    if (ve == east.front()) velocities.plots.push_back(arrow_map("Predicted by " + ve->method, region, modelled, key));
    const Layer misfit = residuals(modelled, observed);
    misfits.plots.push_back(arrow_map(ve->method, region, misfit,
                                      misfits.plots.empty() ? residual_key(misfit) : misfits.plots.front().key));
  }
  page.figures = {errors_by_lead(study), std::move(velocities), std::move(misfits), error_histograms(study),
                  causal_beside_look_ahead(study)};
  const bool has_klsc = options.as_published || std::ranges::contains(options.methods, std::string_view("klsc"));
  if (has_klsc || merged.rows() <= most_clustered_unasked) {
    page.figures.push_back(clusters(network, has_klsc ? options.settings.clusters : std::nullopt, context));
  }
  return page;
}

}  // namespace terracast::report
