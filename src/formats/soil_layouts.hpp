#pragma once

#include "terracast/formats/soil.hpp"

namespace terracast {

[[nodiscard]] bool is_uscrn(std::string_view first_line);
[[nodiscard]] Table read_uscrn(LineReader& lines);

[[nodiscard]] bool is_ismn(const LineReader& lines);
[[nodiscard]] Table read_ismn(LineReader& lines, const Context& context);

/// The first line ahead that is not blank.
[[nodiscard]] inline std::string_view first_line_of(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.substr(0, text.find('\n'));
}

}  // namespace terracast
