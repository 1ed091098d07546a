#include "terracast/core/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace terracast {

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> result;
  result.reserve(32);
  for (text = trim(text); !text.empty(); text = trim(text.substr(result.back().size()))) {
    result.emplace_back(text.begin(), std::ranges::find_if(text, is_blank));
  }
  return result;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  using Format = fast_float::chars_format;
  const fast_float::parse_options options(Format::general | Format::allow_leading_plus, decimal_mark);
  double value = 0;
  const char* const last = std::to_address(text.end());
  const auto [end, error] = fast_float::from_chars_advanced(std::to_address(text.begin()), last, value, options);
  if (error != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string quote(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  const auto continues_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; };
  while (length < text.size() && continues_character(text[length])) ++length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace terracast
