#pragma once

#include "terracast/formats/soil.hpp"

namespace terracast {

[[nodiscard]] bool is_uscrn(std::string_view first_line);
[[nodiscard]] Table read_uscrn(LineReader& lines);

[[nodiscard]] bool is_ismn(const LineReader& lines);
[[nodiscard]] Table read_ismn(LineReader& lines, const Context& context);

/// A table with named columns. TOA5 is one: its logger line is a title, and its unit and processing lines are unit
/// rows.
[[nodiscard]] Table read_soil_table(LineReader& lines);

}  // namespace terracast
