#include "terracast/io/cells.hpp"

#include <algorithm>
#include <bit>
#include <xsimd/xsimd.hpp>

namespace terracast {
namespace {

using Bytes = xsimd::make_sized_batch_t<char, 16>;
constexpr std::size_t word_bits = 64;

/// A bit for each of the 64 characters from `first` on that is `wanted`. The line has at least one batch of them.
std::uint64_t places_of(char wanted, std::string_view line, std::size_t first) {
  std::uint64_t places = 0;
  for (std::size_t shift = 0; shift < word_bits; shift += Bytes::size) {
    const std::size_t start = std::min(first + shift, line.size() - Bytes::size);
    const std::uint64_t found = (Bytes::load_unaligned(&line[start]) == Bytes(wanted)).mask();
    places |= found >> std::min(first + shift - start, word_bits - 1) << shift;
  }
  return places;
}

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

/// The same as split() for a line without quotes that fills a batch.
void Cells::split_plain(std::string_view line, char separator) {
  line_ = std::to_address(line.begin());
  std::size_t count = 1;
  for (std::size_t first = 0; first < line.size(); first += word_bits) {
    for (std::uint64_t places = places_of(separator, line, first); places != 0; places &= places - 1)
      starts_[count++] = static_cast<std::uint32_t>(first) + static_cast<std::uint32_t>(std::countr_zero(places)) + 1;
  }
  starts_[count] = static_cast<std::uint32_t>(line.size()) + 1;
  size_ = count;
}

bool Cells::split(std::string_view line, char separator) {
  if (starts_.size() < line.size() + 2) starts_.resize(line.size() + 2);
  if (separator != ' ' && line.size() >= Bytes::size && !line.contains('"')) {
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
