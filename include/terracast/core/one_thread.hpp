#pragma once

#include <omp.h>

namespace terracast {

/// While it lives, libraries that follow this thread's OpenMP setting, as OpenBLAS and LibTorch do, start no threads.
/// The setting is then restored, because the host program may rely on it.
class OneThread {
 public:
  OneThread() { omp_set_num_threads(1); }
  ~OneThread() { omp_set_num_threads(previous_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int previous_ = omp_get_max_threads();
};

}  // namespace terracast
