#pragma once

#include <malloc.h>

#include <vector>

#include "terracast/core/huge_pages.hpp"

namespace terracast {

/// Has glibc take the heap in one piece and keep it, in huge pages. By default it gives freed matrices back to the
/// system and takes them again 4 kB at a time, which can be a fifth of a short run. A library must leave this to its
/// host.
inline void keep_heap() {
#ifdef __GLIBC__
  constexpr int heap_bytes = 128 << 20;
  constexpr int largest_block = 32 << 20;    // glibc's limit; a larger one gets a mapping of its own.
  mallopt(M_MMAP_THRESHOLD, largest_block);  // NOLINT(concurrency-mt-unsafe): no other thread has begun
  mallopt(M_TOP_PAD, heap_bytes);            // NOLINT(concurrency-mt-unsafe)
  std::vector<char> top;
  top.reserve(largest_block / 2);
  advise_huge_pages(top.data(), heap_bytes);
#endif
}

}  // namespace terracast
