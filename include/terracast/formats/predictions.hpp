#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads the rows that `evaluate -o` writes.
[[nodiscard]] Table read_predictions(LineReader& lines);

}  // namespace terracast
