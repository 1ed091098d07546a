#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace terracast {

[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Lowers ASCII letters only, so that the locale has no say.
[[nodiscard]] std::string lower(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// The runs of characters between blanks.
[[nodiscard]] std::vector<std::string_view> words(std::string_view text);

/// A finite number that fills the whole text, or nothing.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// The text in quotes for a message, shortened and with control characters replaced.
[[nodiscard]] std::string quote(std::string_view text);

/// "1 row", "2 rows".
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);

}  // namespace terracast
