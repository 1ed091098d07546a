#pragma once

#include <mutex>
#include <new>

namespace terracast {

/// Keeps glibc from giving a loop's large temporaries back to the system after each step, only to take them again page
/// by page. It holds on to twice the largest block that has been freed (mallopt(3)), so this frees one, untouched.
inline void keep_freed_memory() {
  static std::once_flag done;
  std::call_once(done, [] {
    void* volatile block = ::operator new(30U << 20U);
    ::operator delete(block);
  });
}

}  // namespace terracast
