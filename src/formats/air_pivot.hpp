#pragma once

#include <map>

#include "terracast/core/table.hpp"

namespace terracast::air {

/// Gathers single readings into one row per station and time.
class Pivot {
 public:
  explicit Pivot(std::string file) : file_(std::move(file)) {}
  /// Ignores NaN. @throws InputError if the reading was given before with another value.
  void add(std::string_view station, Time time, std::string_view quantity, double value, std::uint32_t line);
  /// @throws InputError if there was no reading.
  [[nodiscard]] Table finish() &&;

 private:
  std::string file_;
  std::map<std::string, std::map<Time, std::size_t>, std::less<>> rows_;
  Texts stations_;
  Times times_;
  std::vector<std::uint32_t> lines_;
  std::map<std::string_view, Numbers> values_;
};

}  // namespace terracast::air
