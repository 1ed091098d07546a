#pragma once

#include <cstddef>
#include <functional>

namespace terracast {

/// Runs task(0) ... task(count - 1) on up to `threads` threads; 0 means one per core. A nested call
/// starts no threads, but is helped by those that the outer one leaves idle.
/// If tasks throw, the exception of the lowest index is rethrown, as on one thread.
/// Tasks run under the caller's StopScope, and none starts once that is stopped.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task);

/// Runs task(first, count) on consecutive chunks of up to `size` items. The chunks do not depend on the threads.
void parallel_chunks(std::size_t items, std::size_t size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& task);

}  // namespace terracast
