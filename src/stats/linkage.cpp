#include "terracast/stats/linkage.hpp"

#include <cmath>
#include <utility>

namespace terracast {

std::vector<Merge> average_linkage(Matrix distances) {
  const std::size_t count = distances.rows();
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t item = 0; item < count; ++item) groups.push_back({item});
  std::vector<Merge> merges;
  while (merges.size() + 1 < count) {
    std::tuple nearest{HUGE_VAL, 0UZ, 0UZ};
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        if (!groups[i].empty() && !groups[j].empty()) nearest = std::min(nearest, {distances(i, j), i, j});
      }
    }
    const auto [distance, a, b] = nearest;
    merges.push_back({groups[a], groups[b], distance});
    const double share =
        static_cast<double>(groups[b].size()) / static_cast<double>(groups[a].size() + groups[b].size());
    for (std::size_t other = 0; other < count; ++other) {
      distances(a, other) = distances(other, a) = std::lerp(distances(other, a), distances(other, b), share);
    }
    groups[a].append_range(std::exchange(groups[b], {}));
  }
  return merges;
}

}  // namespace terracast
