#pragma once

#include <malloc.h>

namespace terracast {

/// Has glibc keep freed memory for reuse. By default it gives a search's matrices back to the system after each step,
/// and takes them again page by page. A library must leave this to its host.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // NOLINT(concurrency-mt-unsafe): no other thread has begun
  mallopt(M_TRIM_THRESHOLD, 64 << 20);  // NOLINT(concurrency-mt-unsafe)
#endif
}

}  // namespace terracast
