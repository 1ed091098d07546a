#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// A velocity format whose columns are known by position.
struct VelocityLayout {
  std::string_view name;
  /// One letter per field: n for a number, w for a word that is no number, a for either. A final * allows more.
  std::string_view pattern;
  /// Tidy names, with their fields counted from 0.
  std::vector<std::pair<std::string_view, std::size_t>> columns;
  bool in_metres = false;  ///< Per year.
};

/// The layout that most of the lines ahead fit, if any. Bare positions count only `for_points`.
[[nodiscard]] const VelocityLayout* find_layout(const LineReader& lines, bool for_points);

/// Reads the file in its own units. Lines above the first that fits are its header.
[[nodiscard]] Table read_layout(LineReader& lines, const VelocityLayout& layout);

}  // namespace terracast
