#pragma once

#include <variant>

#include "terracast/core/options.hpp"

namespace terracast {

/// The part of a series to fit on: a fraction of its time span, or everything before a time.
struct TrainingSpan {
  std::variant<double, Time> extent;

  /// The first instant that is not for training.
  [[nodiscard]] Time end(Time first, Time last) const;
};

template <>
struct Spelling<TrainingSpan> {
  static constexpr std::string_view placeholder = "FRACTION|TIME";
  static TrainingSpan parse(std::string_view text);
  static std::string show(const TrainingSpan& value);
};

}  // namespace terracast
