#pragma once

#include <stdexcept>
#include <stop_token>

/// Lets one thread end the library's work on another, as Ctrl-C in Python does.
namespace terracast {

class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("stopped on request") {}
};

/// While it lives, the library's work on this thread watches the token.
class StopScope {
 public:
  explicit StopScope(std::stop_token token);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

  /// The token of this thread's innermost scope; outside any, one that never stops.
  [[nodiscard]] static const std::stop_token& current();

 private:
  std::stop_token token_;
  const std::stop_token* outer_;
};

/// Long loops call this; it costs a few nanoseconds. @throws Stopped
void throw_if_stopped();

}  // namespace terracast
