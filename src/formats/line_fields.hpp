#pragma once

#include <algorithm>

#include "terracast/core/table.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/line_reader.hpp"

/// What the readers of formats without a table header share.
namespace terracast {

/// The first line that is not blank.
[[nodiscard]] inline std::string_view first_line_of(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.substr(0, text.find('\n'));
}

/// The next line that is neither blank nor a `#` comment.
[[nodiscard]] inline std::optional<std::string_view> next_content(LineReader& lines) {
  while (const auto line = lines.next()) {
    if (!trim(*line).empty() && !trim(*line).starts_with('#')) return line;
  }
  return std::nullopt;
}

/// The blank-separated fields of the reader's current line.
class LineFields {
 public:
  LineFields(std::string_view line, const LineReader& lines) : fields_(words(line)), lines_(&lines) {}

  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  [[nodiscard]] std::span<const std::string_view> all() const { return fields_; }
  [[nodiscard]] std::string_view text(std::size_t i) const {
    if (i >= size()) throw lines_->error("the line has only {}; is the file truncated?", count_of(size(), "field"));
    return fields_[i];
  }
  [[nodiscard]] double number(std::size_t i) const {
    const auto value = parse_number(text(i));
    if (!value) throw lines_->error("field {} is {}, not a number", i + 1, quote(text(i)));
    return *value;
  }
  [[nodiscard]] int whole(std::size_t i) const { return static_cast<int>(std::clamp(number(i), -1e6, 1e6)); }

 private:
  std::vector<std::string_view> fields_;
  const LineReader* lines_;
};

/// Builds a table whose rows remember their lines.
class LineRows {
 public:
  explicit LineRows(const LineReader& lines) : lines_(&lines) {}

  /// Starts a row from the reader's current line.
  TableBuilder& row() {
    line_numbers_.push_back(lines_->line_number());
    return builder_.row();
  }
  [[nodiscard]] bool empty() const { return line_numbers_.empty(); }
  /// @throws InputError, saying that the file has no `what`, if there is no row.
  [[nodiscard]] Table finish(std::string_view what) {
    if (empty()) throw InputError("{}: there are no {} in the file", lines_->name(), what);
    return builder_.finish(lines_->name(), std::move(line_numbers_));
  }

 private:
  const LineReader* lines_;
  TableBuilder builder_;
  std::vector<std::uint32_t> line_numbers_;
};

}  // namespace terracast
