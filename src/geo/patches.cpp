#include "terracast/geo/patches.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace terracast {

Cover cover(const std::vector<Vector3>& points, std::size_t size, std::size_t core) {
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
  Cover patches;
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

}  // namespace terracast
