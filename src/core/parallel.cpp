#include "terracast/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "terracast/core/stop.hpp"

namespace terracast {

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task) {
  const auto team = std::min(count, static_cast<std::size_t>(threads > 0 ? threads : omp_get_max_threads()));
  if (team <= 1 || omp_in_parallel() != 0) {
    for (std::size_t i = 0; i < count; ++i) {
      throw_if_stopped();
      task(i);
    }
    return;
  }
  std::atomic<std::size_t> first_failure = count;
  std::exception_ptr error;
  const std::stop_token& stop = StopScope::current();
#pragma omp parallel for schedule(dynamic) num_threads(team)
  for (std::size_t i = 0; i < count; ++i) {
    if (i > first_failure) continue;
    try {
      const StopScope scope(stop);
      throw_if_stopped();
      task(i);
    } catch (...) {
#pragma omp critical(terracast_first_failure)
      if (i < first_failure) {
        first_failure = i;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

void parallel_chunks(std::size_t items, std::size_t size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for((items + size - 1) / size, threads,
               [&](std::size_t chunk) { task(chunk * size, std::min(size, items - chunk * size)); });
}

}  // namespace terracast
