#include "cells.hpp"

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

/// Moves `at` from an opening quote to just past the closing one, and collects the text between.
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

/// The same as split() for a line without quotes, only quicker.
void Cells::split_plain(std::string_view line, char separator) {
  for (std::size_t end = line.find(separator); end != std::string_view::npos; end = line.find(separator)) {
    cells_.push_back(trim(line.substr(0, end)));
    line.remove_prefix(end + 1);
  }
  cells_.push_back(trim(line));
}

bool Cells::split(std::string_view line, char separator) {
  cells_.clear();
  if (separator != ' ' && !line.contains('"')) {
    split_plain(line, separator);
    return true;
  }
  unquoted_.clear();
  if (separator == ' ') line = trim(line);
  const char other_separator = separator == ' ' ? '\t' : separator;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && is_blank(line[at]) && (separator != '\t' || line[at] == ' ')) ++at;
    const bool quoted = at < line.size() && line[at] == '"';
    if (quoted && !unquote(line, at, unquoted_.emplace_back())) return false;
    const std::size_t start = at;
    while (at < line.size() && line[at] != separator && line[at] != other_separator) ++at;
    const std::string_view bare = line.substr(start, at - start);
    cells_.push_back(trim(quoted ? unquoted_.back().append(bare) : bare));
  }
  return true;
}

std::size_t Cells::filled() const {
  std::size_t count = size();
  while (count > 0 && cells_[count - 1].empty()) --count;
  return count;
}

}  // namespace terracast
