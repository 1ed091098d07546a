#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terracast/core/text.hpp"

namespace terracast {

/// The cells of one delimited line, trimmed and unquoted. They stay valid while the line does, until the next split().
/// read_table() is built on it; so is any reader of delimited text whose columns no schema can describe.
class Cells {
 public:
  /// Where a cell lies in a text, with any blanks around it.
  struct Bounds {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::string_view in(const char* text) const { return trim({text + begin, text + end}); }
  };

  /// The separator ' ' stands for any run of blanks.
  /// @returns false if the line ends inside quotes; that cell is then left out.
  bool split(std::string_view line, char separator);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The count without trailing empty cells.
  [[nodiscard]] std::size_t filled() const;
  /// Empty past the last cell.
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    return i < size_ ? bounds(i).in(start()) : std::string_view();
  }

  /// All the cells, for a reader that keeps them past the next split().
  [[nodiscard]] std::string_view text() const { return {start(), size_ == 0 ? 0 : starts_[size_] - 1}; }
  /// Of a cell in text(), were that moved on by `offset`.
  [[nodiscard]] Bounds bounds(std::size_t i, std::uint32_t offset = 0) const {
    return {offset + starts_[i], offset + starts_[i + 1] - 1};
  }

 private:
  [[nodiscard]] const char* start() const { return line_ == nullptr ? unquoted_.data() : line_; }
  void split_plain(std::string_view line, char separator);

  const char* line_ = nullptr;  ///< Null if the cells are in `unquoted_`.
  std::string unquoted_;
  std::vector<std::uint32_t> starts_;  ///< Of each cell, and of one more. One character lies between cells.
  std::size_t size_ = 0;
};

/// The number in a cell that stands alone, with a decimal point or a decimal comma.
[[nodiscard]] inline std::optional<double> number_in(std::string_view cell) {
  return parse_number(cell, cell.contains(',') ? ',' : '.');
}

}  // namespace terracast
