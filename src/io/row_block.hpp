#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terracast/io/cells.hpp"

namespace terracast {

/// Some rows of a table, split but not yet parsed. They own their text, so that the file can be read on meanwhile.
struct RowBlock {
  std::string text;
  std::vector<std::uint32_t> lines;   ///< Each row's line in the file.
  std::vector<Cells::Bounds> bounds;  ///< In `text`; row by row, one for each column that is read.
  /// The column in which the file ends without a line break.
  std::optional<std::size_t> unfinished;
  std::exception_ptr error;  ///< What is wrong with the row after these.

  [[nodiscard]] bool is_full() const { return text.size() >= 1U << 18U; }
  [[nodiscard]] std::string_view cell(std::size_t index) const { return bounds[index].in(text.data()); }

  /// Keeps the memory.
  void clear() {
    text.clear();
    lines.clear();
    bounds.clear();
    unfinished.reset();
  }
};

}  // namespace terracast
