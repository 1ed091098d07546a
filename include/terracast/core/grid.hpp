#pragma once

#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/options.hpp"
#include "terracast/core/table.hpp"

namespace terracast {

/// Degrees. East exceeds west, so a region across the date line ends beyond 180.
struct Region {
  double west = 0;
  double east = 0;
  double south = 0;
  double north = 0;
};

/// Degrees between nodes.
struct Spacing {
  double lon = 0;
  double lat = 0;
};

/// As GMT's -R: `west/east/south/north`, `g` (0 to 360) or `d` (-180 to 180).
template <>
struct Spelling<Region> {
  static constexpr std::string_view placeholder = "W/E/S/N";
  static Region parse(std::string_view text);
  static std::string show(const Region& value);
};

/// As GMT's -I: `dx[/dy]` in degrees, or with `m` or `s` in arc minutes or seconds.
template <>
struct Spelling<Spacing> {
  static constexpr std::string_view placeholder = "DX[/DY]";
  static Spacing parse(std::string_view text);
  static std::string show(const Spacing& value);
};

/// Nodes on grid lines, from a region's south-west corner to its north-east one. Longitude runs fastest.
struct Grid {
  static constexpr std::size_t most_nodes = 20'000'000;

  std::vector<double> lon;
  std::vector<double> lat;

  [[nodiscard]] std::size_t size() const { return lon.size() * lat.size(); }
  [[nodiscard]] double lon_of(std::size_t node) const { return lon[node % lon.size()]; }
  [[nodiscard]] double lat_of(std::size_t node) const { return lat[node / lon.size()]; }
};

/// Quantities on a grid.
struct Gridded {
  Grid grid;
  Table layers;  ///< One row per node; masked nodes are missing.
  std::string title;
};

/// `lon,lat` and the layers, for the nodes at which the first layer has a value.
[[nodiscard]] Table to_table(const Gridded& gridded);

/// Keeps the nodes on the part's latitudes.
inline void keep_part(std::vector<std::size_t>& nodes, const Grid& grid, Part part) {
  if (part.count == 1) return;
  std::erase_if(nodes, [&](std::size_t node) { return !part.holds(node / grid.lon.size(), grid.lat.size()); });
}

/// A region that is no multiple of the spacing grows east and north to the next node, with a notice.
/// @throws InputError past Grid::most_nodes.
[[nodiscard]] Grid make_grid(const Region& region, const Spacing& spacing, const Context& context);

}  // namespace terracast
