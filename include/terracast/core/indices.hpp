#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace terracast {

/// 0 ... count - 1.
[[nodiscard]] inline std::vector<std::size_t> first_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::ranges::iota(indices, 0U);
  return indices;
}

}  // namespace terracast
