#pragma once

#include <memory>

#include "terracast/core/forecaster.hpp"

namespace terracast {

/// Which part of a history a method learns from, in steps.
struct Window {
  std::size_t length = 0;       ///< The most recent steps to use.
  std::size_t shortest = 0;     ///< The fewest that will do.
  std::size_t longest_gap = 0;  ///< Gaps up to this are interpolated; the window starts after any longer one.
};

/// Hands a forecaster only the window, with gaps filled from within it, so that no repair can use a later value.
/// It throws TooLittleHistory if the window is too short, or more than a fifth of it is missing.
[[nodiscard]] std::unique_ptr<Forecaster> on_window(Window window, std::unique_ptr<Forecaster> forecaster);

}  // namespace terracast
