#include "terracast/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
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

/// The threads of an outermost loop. Those that run out of a loop's tasks help with the loops nested in the others.
/// OpenMP's own tasks would do this, but LLVM's runtime can hang on them once the thread that led a team has ended.
class Team {
 public:
  static inline thread_local Team* current = nullptr;

  explicit Team(Queue& outer) : outer_{&outer} {}

  /// Every thread of the team calls this.
  void serve() {
    current = this;
    std::unique_lock lock(mutex_);
    work_on(outer_, lock);
    help_within(outer_, lock);
    current = nullptr;
  }

  void share(Queue& queue) {
    Loop loop{&queue, working_on};
    std::unique_lock lock(mutex_);
    nested_.push_back(&loop);
    changed_.notify_all();
    work_on(loop, lock);
    std::erase(nested_, &loop);
    help_within(loop, lock);
  }

 private:
  struct Loop {
    Queue* queue = nullptr;
    const Loop* parent = nullptr;
    int workers = 0;

    [[nodiscard]] bool lies_in(const Loop& other) const {
      return parent == &other || (parent != nullptr && parent->lies_in(other));
    }
  };
  static inline thread_local const Loop* working_on = nullptr;

  /// Those that it wakes go on only once the caller has given up the lock again.
  void work_on(Loop& loop, std::unique_lock<std::mutex>& lock) {
    ++loop.workers;
    const Loop* const before = std::exchange(working_on, &loop);
    lock.unlock();
    loop.queue->work();
    lock.lock();
    working_on = before;
    --loop.workers;
    changed_.notify_all();
  }

  /// Until the loop is done. A task from outside it might need a lock that this thread holds.
  void help_within(const Loop& loop, std::unique_lock<std::mutex>& lock) {
    const auto is_open = [&](const Loop* inner) { return inner->lies_in(loop) && inner->queue->has_work(); };
    while (loop.workers > 0) {
      if (const auto open = std::ranges::find_if(nested_, is_open); open != nested_.end()) {
        work_on(**open, lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Loop outer_;
  std::vector<Loop*> nested_;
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
    Team team(queue);
#pragma omp parallel num_threads(size)
    team.serve();
  }
  queue.rethrow();
}

void parallel_chunks(std::size_t items, std::size_t size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for((items + size - 1) / size, threads,
               [&](std::size_t chunk) { task(chunk * size, std::min(size, items - chunk * size)); });
}

}  // namespace terracast
