#pragma once

#include <array>
#include <span>
#include <vector>

#include "terracast/geo/neighbours.hpp"

/// Overlapping neighbourhoods, and the weights that blend a model of each into one smooth field.
namespace terracast {

struct Patch {
  Vector3 centre;
  double radius = 0;                 ///< km to its farthest member.
  std::vector<Neighbour> members{};  ///< Nearest first; the first is the centre.
};

/// Patches of `size` points each, such that every point is among the `core` nearest to some centre. Each next centre
/// is the uncovered point farthest from all centres so far, starting from the network's edge, so the cover turns with
/// the globe. The points must be distinct.
[[nodiscard]] std::vector<Patch> cover(const std::vector<Vector3>& points, std::size_t size, std::size_t core);

/// Nearby target points, with the only patches that can have weight at any of them.
struct Tile {
  std::vector<std::size_t> points;
  std::vector<std::size_t> patches;
};

[[nodiscard]] std::vector<Tile> make_tiles(std::span<const Frame> points, std::span<const Patch> patches);

struct Share {
  std::size_t index = 0;
  double weight = 0;
  std::array<double, 2> slope{};  ///< Of the weight, per km east and north.
};

/// The weights at a point; each index is a position in `candidates`. They sum to 1 and have continuous derivatives,
/// so neither a blended field nor its gradient has seams.
///
/// A patch starts with w = (rho^2 + 0.05)^-2, where rho is the distance in patch radii. Far patches are cut off by
/// w -> max(w - T, 0)^2 / w. The threshold solves |max(w - T, 0)| = k T, so it depends only on patches above it, and
/// leaving the others out changes nothing.
void blend_weights(const Frame& point, std::span<const Patch> patches, std::span<const std::size_t> candidates,
                   std::vector<Share>& shares);

}  // namespace terracast
