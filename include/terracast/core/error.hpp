#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace terracast {

/// The caller's options or data are at fault. The message names the cause; the command exits with status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The observations before a cutoff are too few for the method. A backtest skips calibration origins that throw it.
class TooLittleHistory : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace terracast
