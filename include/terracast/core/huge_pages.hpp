#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace terracast {

/// Reserves room, and asks Linux to supply it 2 MB at a time. Filling a large result 4 kB at a time can cost more than
/// computing it.
template <class T>
void reserve_in_huge_pages(std::vector<T>& values, std::size_t count) {
  values.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 2U << 20U;
  void* first = values.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(page, page, first, bytes) != nullptr) madvise(first, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace terracast
