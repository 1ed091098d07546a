#include "terracast/io/cells.hpp"

namespace terracast {
namespace {

/// Moves `at` from an opening quote to just past the closing one, and appends the text between.
bool unquote(std::string_view line, std::size_t& at, std::string& text) {
  for (++at; at < line.size(); ++at) {
    if (line[at] == '"') {
      ++at;
      if (!line.substr(at).starts_with('"')) return true;
    }
    text += line[at];
  }
  return false;
}

}  // namespace

/// The same as split() for a line without quotes. It has no branch on the cells' widths, which cannot be predicted.
void Cells::split_plain(std::string_view line, char separator) {
  line_ = std::to_address(line.begin());
  std::uint32_t* const starts = starts_.data();
  std::size_t count = 1;
  std::uint32_t next = 0;
#pragma GCC unroll 8
  for (const char c : line) {
    starts[count] = ++next;
    count += c == separator ? 1 : 0;
  }
  starts[count] = next + 1;
  size_ = count;
}

bool Cells::split(std::string_view line, char separator) {
  if (starts_.size() < line.size() + 2) starts_.resize(line.size() + 2);
  if (separator != ' ' && !line.contains('"')) {
    split_plain(line, separator);
    return true;
  }
  line_ = nullptr;
  unquoted_.clear();
  size_ = 0;
  if (separator == ' ') line = trim(line);
  const char other_separator = separator == ' ' ? '\t' : separator;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && is_blank(line[at]) && (separator != '\t' || line[at] == ' ')) ++at;
    if (at < line.size() && line[at] == '"' && !unquote(line, at, unquoted_)) return false;
    for (; at < line.size() && line[at] != separator && line[at] != other_separator; ++at) unquoted_ += line[at];
    unquoted_ += separator;
    starts_[++size_] = static_cast<std::uint32_t>(unquoted_.size());
  }
  return true;
}

std::size_t Cells::filled() const {
  std::size_t count = size();
  while (count > 0 && (*this)[count - 1].empty()) --count;
  return count;
}

}  // namespace terracast
