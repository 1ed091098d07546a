#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include "terracast/io/staged_files.hpp"

namespace terracast {

/// Standard error while a command runs: its notices and, on a terminal, a bar once the work has taken a second.
/// It also turns Ctrl-C, SIGTERM and SIGHUP into a stop that leaves no partial file.
class Terminal {
 public:
  explicit Terminal(bool shows_progress) : shows_progress_(shows_progress && isatty(STDERR_FILENO) != 0) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      // As under nohup, an ignored signal stays ignored.
      if (std::signal(number, [](int caught) { pending_signal = caught; }) == SIG_IGN) std::signal(number, SIG_IGN);
    }
  }

  void notice(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    erase_bar();
    fmt::print(stderr, "terracast: {}\n", text);
  }

  /// Until it hears a fraction, the bar shows only that time passes.
  void progress(double fraction) {
    const std::scoped_lock lock(mutex_);
    fraction_ = fraction < 1 ? std::max(fraction, 0.0) : -1;
  }

  /// Clears the line for the result.
  void end_progress() {
    const std::scoped_lock lock(mutex_);
    erase_bar();
    shows_progress_ = false;
  }

 private:
  void watch(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    for (std::size_t tick = 0; !stop.stop_requested(); ++tick) {
      never.wait_for(lock, stop, 100ms, [] { return false; });
      if (pending_signal != 0) stop_process(pending_signal);
      const auto elapsed = std::chrono::steady_clock::now() - start;
      if (shows_progress_ && elapsed >= 1s) draw_bar(tick, elapsed / 1s);
    }
    erase_bar();
  }

  /// Ends by the signal itself, so that a calling shell script stops too.
  void stop_process(int number) const {
    abandon_staged_files();
    std::signal(number, SIG_DFL);
    std::fputs(bar_is_drawn_ ? "\r\033[Kterracast: stopped\n" : "terracast: stopped\n", stderr);
    std::raise(number);
  }

  void draw_bar(std::size_t tick, long seconds) {
    constexpr std::size_t width = 30;
    const bool known = fraction_ >= 0;
    const std::string bar = known ? std::string(static_cast<std::size_t>(fraction_ * width), '=')
                                  : std::string(tick % (width - 2), ' ') + "<=>";
    const std::string percent = known ? fmt::format("{:.0f}%  ", 100 * fraction_) : "";
    std::fputs(fmt::format("\r[{:<{}}] {}{} s\033[K", bar, width, percent, seconds).c_str(), stderr);
    bar_is_drawn_ = true;
  }

  void erase_bar() {
    if (std::exchange(bar_is_drawn_, false)) std::fputs("\r\033[K", stderr);
  }

  static inline std::atomic<int> pending_signal = 0;

  std::mutex mutex_;
  bool shows_progress_;
  bool bar_is_drawn_ = false;
  double fraction_ = -1;
  std::jthread watcher_{[this](const std::stop_token& stop) { watch(stop); }};
};

}  // namespace terracast
