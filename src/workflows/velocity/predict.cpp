#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "columns.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t points_at_once = 1U << 14U;  // Bounds the memory for estimates.

void report_suspects(const Field& field, const Network& network, const Table& stations, const Context& context) {
  const std::vector<Suspect> suspects = field.suspects();
  if (suspects.empty()) return;
  std::vector<std::string> worst;
  for (const Suspect& suspect : std::span(suspects).first(std::min<std::size_t>(suspects.size(), 5))) {
    const std::string name = stations.has("station") ? stations.texts("station")[suspect.row] : "";
    worst.push_back(name.empty() ? stations.where(suspect.row) : quote(name));
  }
  context.notice(
      "{} with a suspect {} velocity got less weight or none, the worst being {}; velocity screen lists them",
      count_of(suspects.size(), "station"), network.is_horizontal() ? "horizontal" : "vertical",
      fmt::join(worst, ", "));
}

/// Twice the distance within which nine stations in ten have three neighbours.
double usual_reach(const Network& network, const NeighbourIndex& index) {
  std::vector<double> spacings;
  for (const Station& station : network.stations) {
    spacings.push_back(index.nearest(station.frame.up, 4).back().distance);
  }
  return 2 * quantile(spacings, 0.9);
}

MethodSettings settings_for(const Network& network, const PredictOptions& options) {
  MethodSettings settings = options.settings;
  if (!options.learnt.empty())
    settings.learnt = network.is_horizontal() ? &options.learnt.front() : &options.learnt.back();
  return settings;
}

/// One network's fitted field, and what is to be written of it.
struct Fitted {
  std::unique_ptr<Field> field;
  Detail detail;

  Fitted(const Network& network, const Table& stations, const PredictOptions& options, const Context& context)
      : field(named(methods(), options.method).fit(network, settings_for(network, options), context)),
        detail{.errors = !options.no_errors, .gradient = options.strain && network.is_horizontal()} {
    report_suspects(*field, network, stations, context);
  }

  /// Calls use(row, estimate) for each row, in any order and from any thread.
  template <class Use>
  void estimate(std::span<const std::size_t> rows, const std::function<Frame(std::size_t)>& frame_of, int threads,
                const Use& use) const {
    parallel_chunks(rows.size(), points_at_once, threads, [&](std::size_t first, std::size_t count) {
      const auto part = rows.subspan(first, count);
      std::vector<Frame> frames(part.size());
      std::ranges::transform(part, frames.begin(), frame_of);
      const std::vector<Estimate> estimates = field->at(frames, detail, threads);
      for (std::size_t i = 0; i < part.size(); ++i) use(part[i], estimates[i]);
    });
  }
};

void add_at_points(Table& result, const Network& network, const Fitted& fitted, const Table& points, double level,
                   int threads) {
  const Numbers& lon = points.numbers("lon");
  const Numbers& lat = points.numbers("lat");
  const std::vector<std::size_t> rows = first_indices(points.rows());
  const auto names = component_names(network);
  const Pair typical = network.typical_sigma();
  const double critical = normal_critical(level);
  std::vector<Numbers> sigmas;
  for (const ComponentNames& name : names) sigmas.push_back(points.numbers_or_missing(name.sigma));
  std::vector<Numbers> bounds(2 * names.size(), Numbers(rows.size()));

  FieldColumns columns(network, fitted.detail, rows.size());
  fitted.estimate(
      rows, [&](std::size_t row) { return frame_at(lon[row], lat[row]); }, threads,
      [&](std::size_t row, const Estimate& estimate) {
        columns.set(row, estimate);
        for (std::size_t c = 0; c < names.size(); ++c) {
          const double half_width =
              critical * observation_error(estimate, c, sigmas[c][row] > 0 ? sigmas[c][row] : typical[c]);
          bounds[2 * c][row] = estimate.velocity[c] - half_width;
          bounds[2 * c + 1][row] = estimate.velocity[c] + half_width;
        }
      });
  columns.move_to(result);
  for (std::size_t i = 0; i < bounds.size() && fitted.detail.errors; ++i) {
    result.columns.push_back(
        {fmt::format("{}_{}", names[i / 2].velocity, i % 2 == 0 ? "lo" : "hi"), std::move(bounds[i]), decimals});
  }
}

Numbers distances_to(const Network& network, const Table& points, const Context& context) {
  const NeighbourIndex index(network.positions());
  Numbers distances;
  for (const auto [lon, lat] : std::views::zip(points.numbers("lon"), points.numbers("lat"))) {
    if (std::isnan(lon + lat)) throw InputError("{}: the point has no position", points.where(distances.size()));
    distances.push_back(index.nearest(frame_at(lon, lat).up).distance);
  }
  const double reach = usual_reach(network, index);
  if (const auto far = std::ranges::count_if(distances, [reach](double km) { return km > reach; }); far > 0) {
    context.notice("extrapolating to {} over {:.3g} km from any station",
                   count_of(static_cast<std::size_t>(far), "point"), reach);
  }
  return distances;
}

Region region_of(const Network& network, const Spacing& step) {
  const auto [west, east] = std::ranges::minmax(continuous_longitudes(network.values_of(&Station::lon)));
  const auto [south, north] = std::ranges::minmax(network.values_of(&Station::lat));
  const auto below = [](double edge, double size) { return std::floor(edge / size) * size; };
  const double first = below(west, step.lon);
  return {first, std::min(below(east, step.lon) + step.lon, first + 360), std::max(below(south, step.lat), -90.0),
          std::min(below(north, step.lat) + step.lat, 90.0)};
}

Frame node_frame(const Grid& grid, std::size_t node) { return frame_at(grid.lon_of(node), grid.lat_of(node)); }

std::vector<std::size_t> unmasked_nodes(const Grid& grid, const Network& network, const GridOptions& options,
                                        const Context& context) {
  std::vector<std::size_t> nodes = first_indices(grid.size());
  if (options.no_mask) return nodes;
  const NeighbourIndex index(network.positions());
  const double reach = options.mask_km.value_or(usual_reach(network, index));
  parallel_for(grid.lat.size(), context.threads, [&](std::size_t line) {
    for (std::size_t& node : std::span(nodes).subspan(line * grid.lon.size(), grid.lon.size())) {
      if (index.nearest(node_frame(grid, node).up).distance > reach) node = grid.size();
    }
  });
  std::erase(nodes, grid.size());
  if (nodes.empty()) {
    throw InputError("every node is over {:.3g} km from any station; check -R, or use --no-mask", reach);
  }
  if (nodes.size() < grid.size()) {
    context.notice("masked {} of {} nodes, over {:.3g} km from any station{}", grid.size() - nodes.size(), grid.size(),
                   reach, network.is_horizontal() ? "" : " with vu");
  }
  return nodes;
}

/// Applies the chosen filter, and reports the paper's two indices for all five.
void smooth(Column& column, const Grid& grid, std::string_view chosen, const Context& context) {
  auto& values = std::get<Numbers>(column.cells);
  const Matrix plain(MatrixView(values.data(), grid.lon.size(), grid.lat.size(), grid.lon.size()));
  context.notice("{} unfiltered: roughness {:.4g}", column.name, roughness(plain));
  for (std::size_t i = 0; i < grid_filter_names.size(); ++i) {
    const Matrix result = filtered(plain, static_cast<GridFilter>(i));
    const bool used = grid_filter_names[i] == chosen;
    context.notice("{} {}: mean squared change {:.4g}, roughness {:.4g}{}", column.name, grid_filter_names[i],
                   mean_squared_change(plain, result), roughness(result), used ? " (used)" : "");
    if (used) std::ranges::copy(result.values(), values.begin());
  }
}

}  // namespace

void SavedModel::store(Archive& archive) {
  archive("stations", stations)("learnt", learnt);
  archive.require(stations.has("lon") && stations.has("lat") &&
                  std::ranges::all_of(stations.numbers("lat"), [](double lat) { return std::abs(lat) <= 90; }) &&
                  std::ranges::all_of(stations.numbers("lon"), [](double lon) { return std::abs(lon) <= 360; }));
}

SavedModel fit(const Table& stations, const PredictOptions& options, const Context& context) {
  check_options(options);
  SavedModel model{stations, {}};
  for (const Network& network : networks_of(stations, context)) {
    model.learnt.push_back(Fitted(in_fitting_order(network), stations, options, context).field->learnt());
  }
  return model;
}

Table predict_at(const Table& stations, const Table& points, const PredictOptions& options, const Context& context) {
  check_options(options);
  const std::vector<Network> networks = networks_of(stations, context);
  Numbers distances = distances_to(networks.front(), points, context);
  Table result;
  result.columns = {{"station", points.has("station") ? points.texts("station") : Texts(points.rows(), "")},
                    {"lon", points.numbers("lon")},
                    {"lat", points.numbers("lat")}};
  for (const Network& network : networks) {
    add_at_points(result, network, Fitted(in_fitting_order(network), stations, options, context), points, options.level,
                  context.threads);
  }
  result.columns.push_back({"distance", std::move(distances), 3});
  return result;
}

Gridded predict_grid(const Table& stations, const GridOptions& grid_options, const PredictOptions& options,
                     const Context& context) {
  check_options(options);
  check_options(grid_options);
  if (!grid_options.spacing) throw InputError("a grid needs a spacing, such as -I 0.1");
  if (grid_options.filter && options.strain) {
    throw InputError("--filter does not go with --strain, which comes from the unfiltered field");
  }
  const std::vector<Network> networks = networks_of(stations, context);
  const Region region = grid_options.region.value_or(region_of(networks.front(), *grid_options.spacing));
  Gridded result{make_grid(region, *grid_options.spacing, context), {}, "Crustal velocity field"};
  const Grid& grid = result.grid;
  for (const Network& network : networks) {
    std::vector<std::size_t> nodes = unmasked_nodes(grid, network, grid_options, context);
    keep_part(nodes, grid, context.part);
    const Fitted fitted(in_fitting_order(network), stations, options, context);
    FieldColumns columns(network, fitted.detail, grid.size());
    fitted.estimate(
        nodes, [&](std::size_t node) { return node_frame(grid, node); }, context.threads,
        [&](std::size_t node, const Estimate& estimate) { columns.set(node, estimate); });
    columns.move_to(result.layers);
    if (!grid_options.filter) continue;
    for (const ComponentNames& names : component_names(network)) {
      smooth(result.layers.column(names.velocity), grid, *grid_options.filter, context);
    }
  }
  return result;
}

Table screen(const Table& stations, const Context& context) {
  std::vector<std::size_t> rows;
  Texts motions;
  Numbers misfits;
  for (const Network& network : networks_of(stations, context)) {
    for (const Suspect& suspect : named(methods(), "auto").fit(in_fitting_order(network), {}, context)->suspects()) {
      rows.push_back(suspect.row);
      motions.push_back(network.is_horizontal() ? "horizontal" : "vertical");
      misfits.push_back(std::isinf(suspect.score) ? missing : suspect.score);
    }
  }
  Table result = stations.select(rows);
  result.columns.push_back({"row", Numbers(rows.begin(), rows.end())});
  result.columns.push_back({"motion", std::move(motions)});
  result.columns.push_back({"misfit", std::move(misfits), 1, "left out"});
  return result;
}

}  // namespace terracast::velocity
