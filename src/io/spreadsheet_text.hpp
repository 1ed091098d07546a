#pragma once

#include <string_view>

namespace terracast {

/// Whether a spreadsheet would run the text as a formula, once any leading apostrophes are removed.
/// Counting those in makes the escape reversible.
inline bool needs_apostrophe(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first]);
}

}  // namespace terracast
