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
  /// The separator ' ' stands for any run of blanks.
  /// @returns false if the line ends inside quotes; that cell is then left out.
  bool split(std::string_view line, char separator);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The count without trailing empty cells.
  [[nodiscard]] std::size_t filled() const;
  /// Empty past the last cell.
  [[nodiscard]] std::string_view operator[](std::size_t i) const {
    if (i >= size_) return {};
    const char* const text = line_ == nullptr ? unquoted_.data() : line_;
    return trim({text + starts_[i], text + starts_[i + 1] - 1});
  }

 private:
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
