#include "terracast/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <vector>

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

  [[nodiscard]] bool has_work() const { return next_ < end_; }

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

/// The threads of an outermost loop. Those that run out of its tasks help with the loops nested in the others.
/// OpenMP's own tasks would do this, but LLVM's runtime can hang on them once the thread that led a team has ended.
class Team {
 public:
  static inline thread_local Team* current = nullptr;

  /// Every thread of the team calls this.
  void serve(Queue& outer) {
    current = this;
    std::unique_lock lock(mutex_);
    ++busy_;
    work_unlocked(outer, lock);
    --busy_;
    while (busy_ > 0) {
      const auto open = std::ranges::find_if(nested_, [](const Nested* loop) { return loop->queue->has_work(); });
      if (open == nested_.end()) {
        changed_.wait(lock);
        continue;
      }
      Nested& loop = **open;
      ++loop.helpers;
      work_unlocked(*loop.queue, lock);
      --loop.helpers;
    }
    current = nullptr;
  }

  void share(Queue& queue) {
    Nested loop{&queue};
    std::unique_lock lock(mutex_);
    nested_.push_back(&loop);
    changed_.notify_all();
    work_unlocked(queue, lock);
    std::erase(nested_, &loop);
    changed_.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  struct Nested {
    Queue* queue;
    int helpers = 0;
  };

  /// Those that it wakes go on only once the caller has given up the lock again.
  void work_unlocked(Queue& queue, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    queue.work();
    lock.lock();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Nested*> nested_;
  int busy_ = 0;  ///< Threads still in the outer loop.
};

}  // namespace

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task) {
  Queue queue(count, task);
  const int size = threads > 0 ? threads : omp_get_max_threads();
  if (count <= 1 || size == 1 || (Team::current == nullptr && omp_in_parallel() != 0)) {
    queue.work();
  } else if (Team::current != nullptr) {
    Team::current->share(queue);
  } else {
    Team team;
#pragma omp parallel num_threads(size)
    team.serve(queue);
  }
  queue.rethrow();
}

void parallel_chunks(std::size_t items, std::size_t size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for((items + size - 1) / size, threads,
               [&](std::size_t chunk) { task(chunk * size, std::min(size, items - chunk * size)); });
}

}  // namespace terracast
