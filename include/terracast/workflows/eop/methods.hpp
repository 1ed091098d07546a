#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terracast/core/forecaster.hpp"

/// Forecasters of the daily pole: a series of x and y.
namespace terracast::eop {

struct MethodSettings {
  std::size_t window = 7300;  ///< The base length in days. A shorter history is used whole.
  std::uint64_t seed = 1;
};

struct Method {
  using Factory = std::unique_ptr<Forecaster> (*)(const MethodSettings&);

  std::string_view name;
  std::size_t shortest_window;  ///< Days.
  Factory core;                 ///< Needs a history without gaps, no longer than the window.

  /// Some papers transform the whole series before splitting it. That protocol runs `on_transformed` on `transform`'s
  /// result, and scores against it.
  Series (*transform)(SeriesView) = nullptr;
  Factory on_transformed = nullptr;

  /// The forecaster for any history: `factory`'s, behind the window and the gap filling.
  [[nodiscard]] std::unique_ptr<Forecaster> make(const MethodSettings& settings, Factory factory = nullptr) const;
};

inline constexpr std::string_view baseline = "ls-ar";

[[nodiscard]] std::span<const Method> methods();

}  // namespace terracast::eop
