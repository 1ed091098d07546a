#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace terracast {

/// The cells of one delimited line, trimmed and unquoted. They stay valid while the line does.
class Cells {
 public:
  /// The separator ' ' stands for any run of blanks. Returns false if the line ends inside quotes.
  bool split(std::string_view line, char separator);

  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// The count without trailing empty cells.
  [[nodiscard]] std::size_t filled() const;
  /// Empty past the last cell.
  [[nodiscard]] std::string_view operator[](std::size_t i) const { return i < size() ? cells_[i] : std::string_view{}; }

 private:
  void split_plain(std::string_view line, char separator);

  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace terracast
