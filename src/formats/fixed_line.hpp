#pragma once

#include <string>
#include <string_view>

#include "terracast/core/time.hpp"

namespace terracast {

/// Builds one line of right-aligned fields.
class FixedLine {
 public:
  explicit FixedLine(Time time) : time_(time) {}

  FixedLine& text(std::string_view piece);
  FixedLine& pad_to(std::size_t length);
  /// Blank if the value is missing.
  /// @throws InputError if it does not fit.
  FixedLine& number(double value, int width, int decimals);
  [[nodiscard]] std::string finish() { return std::move(line_ += '\n'); }

 private:
  Time time_;
  std::string line_;
};

}  // namespace terracast
