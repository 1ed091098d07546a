#pragma once

#include <vector>

#include "terracast/geo/neighbours.hpp"

/// Overlapping neighbourhoods of a network.
namespace terracast {

struct Patch {
  Vector3 centre;
  double radius = 0;                 ///< km to its farthest member.
  std::vector<Neighbour> members{};  ///< Nearest first; the first is the centre.
};

using Cover = std::vector<Patch>;

/// Patches of `size` points each, such that every point is among the `core` nearest to some centre. Each next centre
/// is the uncovered point farthest from all centres so far, starting from the network's edge, so the cover turns with
/// the globe. The points must be distinct.
[[nodiscard]] Cover cover(const std::vector<Vector3>& points, std::size_t size, std::size_t core);

}  // namespace terracast
