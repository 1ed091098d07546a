#include "terracast/geo/patches.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

#include "terracast/core/indices.hpp"

namespace terracast {
namespace {

constexpr double softening = 0.05;   // Keeps a weight finite at its patch's centre.
constexpr double cutoff_ratio = 25;  // k: a patch this much weaker than the strongest has no weight.
constexpr std::size_t tile_points = 256;

double raw_weight(double radii) {
  const double base = radii * radii + softening;
  return 1 / (base * base);
}

class Tiler {
 public:
  Tiler(std::span<const Frame> points, std::span<const Patch> patches) : points_(points), patches_(patches) {}

  /// Halves the points along their widest axis, dropping the patches that are too weak throughout each half.
  void split(std::span<std::size_t> indices, std::vector<std::size_t> candidates, std::vector<Tile>& tiles) const {
    Vector3 low = points_[indices.front()].up;
    Vector3 high = low;
    for (const std::size_t i : indices) {
      const Vector3& p = points_[i].up;
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    cull(candidates, 0.5 * (low + high), chord(low, high) / 2);
    if (indices.size() <= tile_points) {
      tiles.push_back({{indices.begin(), indices.end()}, std::move(candidates)});
      return;
    }
    const std::size_t axis = std::ranges::max({0U, 1U, 2U}, {}, [&](std::size_t a) { return high[a] - low[a]; });
    const std::size_t half = indices.size() / 2;
    std::ranges::nth_element(indices, indices.subspan(half).begin(), {},
                             [&](std::size_t i) { return points_[i].up[axis]; });
    split(indices.first(half), candidates, tiles);
    split(indices.subspan(half), std::move(candidates), tiles);
  }

 private:
  void cull(std::vector<std::size_t>& candidates, const Vector3& centre, double reach) const {
    const auto weight = [&](std::size_t j, double shift) {
      return raw_weight(std::max(0.0, chord(centre, patches_[j].centre) + shift) / patches_[j].radius);
    };
    double assured = 0;
    for (const std::size_t j : candidates) assured = std::max(assured, weight(j, reach));
    std::erase_if(candidates, [&](std::size_t j) { return weight(j, -reach) * (cutoff_ratio + 1) < assured; });
  }

  std::span<const Frame> points_;
  std::span<const Patch> patches_;
};

/// Solves sum (w - T)^2 = (k T)^2 over the weights above T, and removes the others. Newton's steps approach from below.
Share threshold(std::vector<Share>& shares, double strongest) {
  Share limit{.weight = strongest / (cutoff_ratio + 1)};
  while (true) {
    std::erase_if(shares, [&](const Share& share) { return share.weight <= limit.weight; });
    double sum = 0;
    double squares = 0;
    for (const Share& share : shares) {
      sum += share.weight - limit.weight;
      squares += (share.weight - limit.weight) * (share.weight - limit.weight);
    }
    const double length = std::sqrt(squares);
    const double step = (length - cutoff_ratio * limit.weight) / (sum / length + cutoff_ratio);
    if (step > 1e-13 * limit.weight) {
      limit.weight += step;
      continue;
    }
    for (const Share& share : shares) {
      const double sensitivity = (share.weight - limit.weight) / (sum + cutoff_ratio * length);
      for (std::size_t axis = 0; axis < 2; ++axis) limit.slope[axis] += sensitivity * share.slope[axis];
    }
    return limit;
  }
}

}  // namespace

std::vector<Patch> cover(const std::vector<Vector3>& points, std::size_t size, std::size_t core) {
  const NeighbourIndex index(points);
  const Vector3 centroid =
      1 / static_cast<double>(points.size()) * std::accumulate(points.begin(), points.end(), Vector3{});
  // The distance to the nearest centre, or -1 once covered. It starts out longer than any chord.
  std::vector<double> gap(points.size());
  std::priority_queue<std::pair<double, std::size_t>> farthest;
  for (std::size_t i = 0; i < points.size(); ++i) {
    gap[i] = 3 * earth_radius + chord(points[i], centroid);
    farthest.emplace(gap[i], i);
  }
  std::vector<Patch> patches;
  while (!farthest.empty()) {
    const auto [queued_gap, i] = farthest.top();
    farthest.pop();
    if (gap[i] < queued_gap) {
      if (gap[i] >= 0) farthest.emplace(gap[i], i);
      continue;
    }
    std::vector<Neighbour> members = index.nearest(points[i], size);
    for (const Neighbour& near : index.within(points[i], queued_gap)) {
      gap[near.index] = std::min(gap[near.index], near.distance);
    }
    for (const Neighbour& member : std::span(members).first(std::min(core, members.size()))) gap[member.index] = -1;
    patches.push_back({points[i], members.back().distance, std::move(members)});
  }
  return patches;
}

std::vector<Tile> make_tiles(std::span<const Frame> points, std::span<const Patch> patches) {
  std::vector<std::size_t> indices = first_indices(points.size());
  std::vector<std::size_t> candidates = first_indices(patches.size());
  std::vector<Tile> tiles;
  if (!points.empty()) Tiler(points, patches).split(indices, std::move(candidates), tiles);
  return tiles;
}

void blend_weights(const Frame& point, std::span<const Patch> patches, std::span<const std::size_t> candidates,
                   std::vector<Share>& shares) {
  shares.clear();
  double strongest = 0;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const Patch& patch = patches[candidates[c]];
    const Vector3 offset = point.up - patch.centre;
    const double radius_squared = patch.radius * patch.radius;
    const double inverse = 1 / (earth_radius * earth_radius * dot(offset, offset) + softening * radius_squared);
    const double weight = radius_squared * inverse * radius_squared * inverse;
    if (weight * (cutoff_ratio + 1) < strongest) continue;
    strongest = std::max(strongest, weight);
    const double rate = -4 * weight * inverse * earth_radius;
    shares.push_back({c, weight, {rate * dot(offset, point.east), rate * dot(offset, point.north)}});
  }
  const Share limit = threshold(shares, strongest);
  Share total;
  for (Share& share : shares) {
    const double kept = 1 - limit.weight / share.weight;
    share.weight *= kept * kept;
    total.weight += share.weight;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      share.slope[axis] = kept * ((2 - kept) * share.slope[axis] - 2 * limit.slope[axis]);
      total.slope[axis] += share.slope[axis];
    }
  }
  const double scale = 1 / total.weight;
  for (Share& share : shares) {
    share.weight *= scale;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      share.slope[axis] = (share.slope[axis] - share.weight * total.slope[axis]) * scale;
    }
  }
}

}  // namespace terracast
