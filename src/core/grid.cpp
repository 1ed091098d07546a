#include "terracast/core/grid.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr double node_tolerance = 1e-4;  // Of a step; lets 0.083333 stand for 5 minutes.

double step_of(std::string_view text) {
  double per_degree = text.ends_with('m') ? 60 : 1;
  if (text.ends_with('s')) per_degree = 3600;
  if (per_degree > 1 || text.ends_with('d')) text.remove_suffix(1);
  return parse_number(text).value_or(0) / per_degree;
}

double steps_across(double span, double step) { return std::max(1.0, std::ceil(span / step - node_tolerance)); }

/// From `first` to `last`, or to the first node past it that does not exceed `limit`.
std::vector<double> axis(double first, double last, double step, double limit) {
  double steps = steps_across(last - first, step);
  if (steps - (last - first) / step > node_tolerance) {
    if (first + steps * step > limit + node_tolerance * step) --steps;
    last = std::min(first + steps * step, limit);
  }
  if (steps < 1) throw InputError("the spacing {} is larger than the region", step);
  std::vector<double> nodes(static_cast<std::size_t>(steps) + 1);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = std::round(std::lerp(first, last, static_cast<double>(i) / steps) * 1e12) / 1e12;
  }
  return nodes;
}

}  // namespace

Region Spelling<Region>::parse(std::string_view text) {
  if (text == "g") return {0, 360, -90, 90};
  if (text == "d") return {-180, 180, -90, 90};
  std::vector<double> edges;
  for (const std::string_view edge : split(text, '/')) edges.push_back(parse_number(edge).value_or(missing));
  if (edges.size() != 4 || std::ranges::any_of(edges, [](double edge) { return std::isnan(edge); })) {
    throw InputError("{} is not west/east/south/north in degrees, g or d", quote(text));
  }
  Region region{edges[0], edges[1], edges[2], edges[3]};
  if (region.east < 0 && region.west > 0) region.east += 360;
  if (region.west >= region.east || region.east - region.west > 360 || region.west < -360 || region.west > 360 ||
      region.south >= region.north || region.south < -90 || region.north > 90) {
    throw InputError("{} is no region: the order is west/east/south/north, each rising, with latitudes within 90",
                     quote(text));
  }
  return region;
}

std::string Spelling<Region>::show(const Region& value) {
  return fmt::format("{}/{}/{}/{}", value.west, value.east, value.south, value.north);
}

Spacing Spelling<Spacing>::parse(std::string_view text) {
  const auto steps = split(text, '/');
  const Spacing spacing{step_of(steps.front()), step_of(steps.back())};
  if (steps.size() > 2 || spacing.lon <= 0 || spacing.lat <= 0) {
    throw InputError("{} is not a spacing such as 0.1, 0.5/0.25 or 6m", quote(text));
  }
  return spacing;
}

std::string Spelling<Spacing>::show(const Spacing& value) { return fmt::format("{}/{}", value.lon, value.lat); }

Table to_table(const Gridded& gridded) {
  const Grid& grid = gridded.grid;
  const auto& first_layer = std::get<Numbers>(gridded.layers.columns.front().cells);
  std::vector<std::size_t> nodes;
  Numbers lon;
  Numbers lat;
  for (std::size_t node = 0; node < grid.size(); ++node) {
    if (std::isnan(first_layer[node])) continue;
    nodes.push_back(node);
    lon.push_back(grid.lon_of(node));
    lat.push_back(grid.lat_of(node));
  }
  Table table = gridded.layers.select(nodes);
  table.columns.insert(table.columns.begin(), {{"lon", std::move(lon)}, {"lat", std::move(lat)}});
  return table;
}

Grid make_grid(const Region& region, const Spacing& spacing, const Context& context) {
  const double nodes = (steps_across(region.east - region.west, spacing.lon) + 1) *
                       (steps_across(region.north - region.south, spacing.lat) + 1);
  if (std::isnan(nodes) || spacing.lon <= 0 || spacing.lat <= 0 || nodes > Grid::most_nodes) {
    throw InputError("the grid has {:.0f} nodes, more than the limit of {}; widen the spacing", nodes,
                     Grid::most_nodes);
  }
  Grid grid{axis(region.west, region.east, spacing.lon, region.west + 360),
            axis(region.south, region.north, spacing.lat, 90)};
  if (std::abs(grid.lon.back() - region.east) + std::abs(grid.lat.back() - region.north) > 1e-9) {
    context.notice("the region is no multiple of the spacing; using {}",
                   Spelling<Region>::show({region.west, grid.lon.back(), region.south, grid.lat.back()}));
  }
  return grid;
}

}  // namespace terracast
