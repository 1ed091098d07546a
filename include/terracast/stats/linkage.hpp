#pragma once

#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// Two groups of items, and the mean distance between their members.
struct Merge {
  std::vector<std::size_t> first;
  std::vector<std::size_t> second;
  double distance = 0;
};

/// Hierarchical clustering by average linkage, nearest groups first.
/// @param distances  symmetric, without missing values.
[[nodiscard]] std::vector<Merge> average_linkage(Matrix distances);

}  // namespace terracast
