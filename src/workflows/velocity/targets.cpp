#include "targets.hpp"

#include <algorithm>
#include <ranges>

#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

/// Twice the distance within which nine stations in ten have three neighbours.
double usual_reach(const Network& network, const NeighbourIndex& index) {
  std::vector<double> spacings;
  for (const Station& station : network.stations) {
    spacings.push_back(index.nearest(station.frame.up, 4).back().distance);
  }
  return 2 * quantile(spacings, 0.9);
}

}  // namespace

NodeFrames::NodeFrames(const Grid& grid) {
  for (const double lon : grid.lon) columns_.push_back(frame_at(lon, 0));
  for (const double lat : grid.lat) lines_.push_back(frame_at(0, lat));
}

Frame NodeFrames::operator()(std::size_t node) const {
  const Frame& column = columns_[node % columns_.size()];
  const Vector3& line = lines_[node / columns_.size()].up;
  return {line.x * column.up + line.z * column.north, column.east, line.x * column.north - line.z * column.up};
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

std::vector<std::size_t> unmasked_nodes(const Grid& grid, const Network& network, const GridOptions& options,
                                        const Context& context) {
  std::vector<std::size_t> nodes = first_indices(grid.size());
  if (options.no_mask) return nodes;
  const NeighbourIndex index(network.positions());
  const NodeFrames frames(grid);
  const double reach = options.mask_km.value_or(usual_reach(network, index));
  parallel_for(grid.lat.size(), context.threads, [&](std::size_t line) {
    for (std::size_t& node : std::span(nodes).subspan(line * grid.lon.size(), grid.lon.size())) {
      if (index.nearest(frames(node).up).distance > reach) node = grid.size();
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

}  // namespace terracast::velocity
