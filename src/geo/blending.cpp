#include "terracast/geo/blending.hpp"

#include <algorithm>
#include <ranges>

#include "terracast/core/indices.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

constexpr double softening = 0.05;   // Keeps a weight finite at its patch's centre.
constexpr double cutoff_ratio = 25;  // k: a patch this much weaker than the strongest has no weight.
constexpr std::size_t tile_points = 256;
constexpr std::size_t few_patches = 8;  // Weighing so few everywhere costs less than sorting the points by place.

double raw_weight(double radii) {
  const double base = radii * radii + softening;
  return 1 / (base * base);
}

struct Target {
  Vector3 up;
  std::size_t index;
};

/// Drops the patches that are too weak everywhere within `reach` km of a centre.
void cull(std::vector<std::size_t>& candidates, const Cover& patches, const Vector3& centre, double reach) {
  const auto weight = [&](std::size_t j, double shift) {
    return raw_weight(std::max(0.0, chord(centre, patches[j].centre) + shift) / patches[j].radius);
  };
  double assured = 0;
  for (const std::size_t j : candidates) assured = std::max(assured, weight(j, reach));
  std::erase_if(candidates, [&](std::size_t j) { return weight(j, -reach) * (cutoff_ratio + 1) < assured; });
}

/// Halves the targets, along their widest axis while that pays, until they fit in a tile, which has its candidates so
/// far.
void split(std::span<Target> targets, std::span<const Cover> covers, Tile tile, std::vector<Tile>& tiles) {
  Vector3 low = targets.front().up;
  Vector3 high = low;
  for (const auto& [p, index] : targets) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  for (std::size_t c = 0; c < covers.size(); ++c) {
    cull(tile.patches[c], covers[c], 0.5 * (low + high), chord(low, high) / 2);
  }
  if (targets.size() <= tile_points) {
    tile.points.assign_range(targets | std::views::transform(&Target::index));
    tiles.push_back(std::move(tile));
    return;
  }
  const std::size_t half = targets.size() / 2;
  if (std::ranges::any_of(tile.patches, [](const auto& candidates) { return candidates.size() > few_patches; })) {
    const auto axis = std::ranges::max({&Vector3::x, &Vector3::y, &Vector3::z}, {},
                                       [&](double Vector3::* a) { return high.*a - low.*a; });
    std::ranges::nth_element(targets, targets.subspan(half).begin(), {},
                             [axis](const Target& t) { return t.up.*axis; });
  }
  split(targets.first(half), covers, tile, tiles);
  split(targets.subspan(half), covers, std::move(tile), tiles);
}

constexpr std::size_t width = 16;  // Points that are weighed at once, along the vector lanes.
using Row = std::array<double, width>;

/// One candidate's weights at those points, before the cut-off.
struct Raw {
  Row weight;
  std::size_t candidate;
};

/// Leaves out the candidates that are too weak at every point. Returns a lower bound on each point's threshold.
TERRACAST_VECTORIZED Row find_raw_weights(std::span<const Frame> points, const Cover& patches,
                                          std::span<const std::size_t> candidates, std::vector<Raw>& raw) {
  std::array<Row, 3> up{};
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) up[axis][i] = points[std::min(i, points.size() - 1)].up[axis];
  }
  Row bound{};
  raw.clear();
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const Vector3 centre = patches[candidates[c]].centre;
    const double units = earth_radius / patches[candidates[c]].radius;
    Row weight;
    std::size_t strong = 0;
#pragma omp simd reduction(| : strong)
    for (std::size_t i = 0; i < width; ++i) {
      const Vector3 offset{up[0][i] - centre.x, up[1][i] - centre.y, up[2][i] - centre.z};
      const double base = units * units * dot(offset, offset) + softening;
      weight[i] = 1 / (base * base);
      strong |= weight[i] > bound[i] ? 1U : 0U;
      const double own = weight[i] * (1 / (cutoff_ratio + 1));
      bound[i] = own > bound[i] ? own : bound[i];
    }
    if (strong != 0) raw.push_back({weight, c});
  }
  return bound;
}

/// Solves sum (w - T)^2 = (k T)^2 over the weights above T. Newton's steps approach from below, and each point stops
/// for itself, so that it does not depend on the others.
TERRACAST_VECTORIZED void raise_thresholds(std::span<const Raw> raw, Row& limit) {
  for (std::size_t moved = 1; moved != 0;) {
    Row sum{};
    Row squares{};
    for (const Raw& patch : raw) {
#pragma omp simd
      for (std::size_t i = 0; i < width; ++i) {
        const double excess = patch.weight[i] > limit[i] ? patch.weight[i] - limit[i] : 0;
        sum[i] += excess;
        squares[i] += excess * excess;
      }
    }
    moved = 0;
#pragma omp simd reduction(| : moved)
    for (std::size_t i = 0; i < width; ++i) {
      const double length = std::sqrt(squares[i]);
      const double step = (length - cutoff_ratio * limit[i]) * length / (sum[i] + cutoff_ratio * length);
      const bool matters = step > 1e-13 * limit[i];
      limit[i] += matters ? step : 0;
      moved |= matters ? 1U : 0U;
    }
  }
}

/// Cuts the weights off at the thresholds, and scales them to sum to 1.
TERRACAST_VECTORIZED void finish_weights(std::span<Raw> raw, const Row& limit) {
  Row total{};
  for (Raw& patch : raw) {
#pragma omp simd
    for (std::size_t i = 0; i < width; ++i) {
      const double excess = patch.weight[i] > limit[i] ? patch.weight[i] - limit[i] : 0;
      patch.weight[i] = excess * excess / patch.weight[i];
      total[i] += patch.weight[i];
    }
  }
  for (double& value : total) value = 1 / value;
  for (Raw& patch : raw) {
#pragma omp simd
    for (std::size_t i = 0; i < width; ++i) patch.weight[i] *= total[i];
  }
}

/// A patch that has weight at some point.
struct Present {
  const Patch* patch;
  Share* share;
  double raw = 0;
};

/// By the chain rule, through the raw weights, the threshold and the scaling.
void set_slopes(const Frame& point, double limit, std::span<Present> present) {
  double sensitivity = cutoff_ratio * cutoff_ratio * limit;
  double total = 0;
  Vector3 limit_slope;
  const auto raw_slope = [&](const Present& p) {
    return -4 * p.raw * std::sqrt(p.raw) * earth_radius / (p.patch->radius * p.patch->radius) *
           (point.up - p.patch->centre);
  };
  for (Present& p : present) {
    p.raw = raw_weight(chord(point.up, p.patch->centre) / p.patch->radius);
    sensitivity += p.raw - limit;
    total += (p.raw - limit) * (p.raw - limit) / p.raw;
    limit_slope = limit_slope + (p.raw - limit) * raw_slope(p);
  }
  std::array<double, 2> total_slope{};
  for (const Present& p : present) {
    const double kept = 1 - limit / p.raw;
    const Vector3 slope = kept / total * ((2 - kept) * raw_slope(p) - 2 / sensitivity * limit_slope);
    p.share->slope = {dot(slope, point.east), dot(slope, point.north)};
    add_scaled(total_slope, p.share->slope);
  }
  for (const Present& p : present) add_scaled(p.share->slope, total_slope, -p.share->weight);
}

}  // namespace

std::vector<Tile> make_tiles(std::span<const Frame> points, std::span<const Cover> covers) {
  std::vector<Target> targets(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) targets[i] = {points[i].up, i};
  Tile whole;
  for (const Cover& patches : covers) whole.patches.push_back(first_indices(patches.size()));
  std::vector<Tile> tiles;
  if (!points.empty()) split(targets, covers, std::move(whole), tiles);
  return tiles;
}

std::vector<std::vector<Share>> blend_weights(std::span<const Frame> points, const Cover& patches,
                                              std::span<const std::size_t> candidates, bool slopes) {
  std::vector<std::vector<Share>> shares(candidates.size());
  std::vector<Raw> raw;
  std::vector<Present> present;
  for (std::size_t first = 0; first < points.size(); first += width) {
    const auto part = points.subspan(first, std::min(width, points.size() - first));
    Row limit = find_raw_weights(part, patches, candidates, raw);
    raise_thresholds(raw, limit);
    finish_weights(raw, limit);
    for (std::size_t i = 0; i < part.size(); ++i) {
      present.clear();
      for (const auto& [weight, c] : raw) {
        if (weight[i] <= 0) continue;
        if (shares[c].empty()) shares[c].reserve(points.size() - first);
        Share& share = shares[c].emplace_back(first + i, weight[i]);
        if (slopes) present.push_back({&patches[candidates[c]], &share});
      }
      if (slopes) set_slopes(part[i], limit[i], present);
    }
  }
  return shares;
}

}  // namespace terracast
