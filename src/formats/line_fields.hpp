#pragma once

#include <algorithm>

#include "terracast/core/text.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// The blank-separated fields of the reader's current line.
class LineFields {
 public:
  LineFields(std::string_view line, const LineReader& lines) : fields_(words(line)), lines_(&lines) {}

  [[nodiscard]] std::size_t size() const { return fields_.size(); }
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

}  // namespace terracast
