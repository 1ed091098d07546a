#pragma once

#include <array>
#include <span>
#include <vector>

#include "terracast/geo/patches.hpp"

/// The weights that blend a model of each patch into one smooth field.
namespace terracast {

/// Some target points, with the only patches that can have weight at any of them.
struct Tile {
  std::vector<std::size_t> points;
  std::vector<std::vector<std::size_t>> patches;  ///< Of each cover.
};

[[nodiscard]] std::vector<Tile> make_tiles(std::span<const Frame> points, std::span<const Cover> covers);

struct Share {
  std::size_t index = 0;
  double weight = 0;
  std::array<double, 2> slope{};  ///< Of the weight, per km east and north.
};

/// For each candidate, the points at which it has weight. At a point the weights sum to 1. They have continuous
/// derivatives, so neither a blended field nor its gradient has seams.
///
/// A patch starts with w = (rho^2 + 0.05)^-2, where rho is the distance in patch radii. Far patches are cut off by
/// w -> max(w - T, 0)^2 / w. The threshold solves |max(w - T, 0)| = k T, so it depends only on patches above it, and
/// leaving the others out changes nothing.
[[nodiscard]] std::vector<std::vector<Share>> blend_weights(std::span<const Frame> points, const Cover& patches,
                                                            std::span<const std::size_t> candidates, bool slopes);

}  // namespace terracast
