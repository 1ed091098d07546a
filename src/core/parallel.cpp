#include "terracast/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "terracast/core/stop.hpp"

namespace terracast {
namespace {

/// The tasks of one loop, which any number of threads take in order.
class Queue {
 public:
  Queue(std::size_t count, const std::function<void(std::size_t)>& task) : task_(&task), end_(count) {}

  void work() noexcept {
    const StopScope scope(stop_);
    for (std::size_t i = next_++; i < end_; i = next_++) {
      try {
        throw_if_stopped();
        (*task_)(i);
      } catch (...) {
#pragma omp critical(terracast_first_failure)
        if (i < end_) {
          end_ = i;
          error_ = std::current_exception();
        }
      }
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  const std::function<void(std::size_t)>* task_;
  std::stop_token stop_ = StopScope::current();
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> end_;  ///< The first task that failed, if one has.
  std::exception_ptr error_;
};

}  // namespace

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task) {
  Queue queue(count, task);
  const int team = threads > 0 ? threads : omp_get_max_threads();
  if (count <= 1 || team == 1) {
    queue.work();
  } else if (omp_in_parallel() == 0) {
#pragma omp parallel num_threads(team)
    queue.work();
  } else {
    // Threads that have run out of the outer loop's tasks wait at its barrier, where they pick these up.
    const auto helpers = std::min(count, static_cast<std::size_t>(omp_get_num_threads())) - 1;
    for (std::size_t i = 0; i < helpers; ++i) {
#pragma omp task shared(queue)
      queue.work();
    }
    queue.work();
#pragma omp taskwait
  }
  queue.rethrow();
}

void parallel_chunks(std::size_t items, std::size_t size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for((items + size - 1) / size, threads,
               [&](std::size_t chunk) { task(chunk * size, std::min(size, items - chunk * size)); });
}

}  // namespace terracast
