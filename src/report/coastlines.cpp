#include "coastlines.hpp"

#include <algorithm>
#include <cmath>

#include "assets.hpp"

namespace terracast::report {
namespace {

/// Ends the line that starts at `first`, or drops it if it is too small to see.
void end_line(Layer& layer, std::size_t first) {
  if (layer.x.size() < first + 3) {
    layer.x.resize(first);
    layer.y.resize(first);
    return;
  }
  layer.x.push_back(missing);
  layer.y.push_back(missing);
}

void add_line(Layer& layer, std::span<const std::int32_t> points, double shift, const Region& window, double pixel) {
  std::size_t first = layer.x.size();
  for (std::size_t i = 0; i < points.size(); i += 2) {
    const double lon = points[i] * 1e-4 + shift;
    const double lat = points[i + 1] * 1e-4;
    if (lon < window.west || lon > window.east || lat < window.south || lat > window.north) {
      end_line(layer, first);
      first = layer.x.size();
    } else if (layer.x.size() == first || i + 2 == points.size() ||
               std::max(std::abs(lon - layer.x.back()), std::abs(lat - layer.y.back())) > pixel) {
      layer.x.push_back(lon);
      layer.y.push_back(lat);
    }
  }
  end_line(layer, first);
}

}  // namespace

Layer coastlines(const Region& region) {
  const double size = std::max(region.east - region.west, region.north - region.south);
  const double margin = std::clamp(0.3 * size, 1.0, 10.0);
  const Region window{region.west - margin, region.east + margin, region.south - margin, region.north + margin};
  Layer layer;
  for (auto rest = packed_coastlines(); !rest.empty();) {
    const auto points = rest.subspan(1, 2 * static_cast<std::size_t>(rest.front()));
    for (const double shift : {-360, 0, 360, 720}) {
      if (shift + 180 > window.west && shift - 180 < window.east) add_line(layer, points, shift, window, size / 900);
    }
    rest = rest.subspan(1 + points.size());
  }
  return layer;
}

}  // namespace terracast::report
