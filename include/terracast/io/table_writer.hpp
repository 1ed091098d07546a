#pragma once

#include <string>

#include "terracast/core/table.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// A number as every text format shows it: rounded to the column's decimals, then with the fewest digits that keep it.
[[nodiscard]] double as_written(double value, const Column& column);

/// Writes RFC 4180 CSV with ISO 8601 times. Text that a spreadsheet would run as a formula gets a leading
/// apostrophe, which the reader removes.
void write_csv(const Table& table, TextOutput& output);

/// Writes aligned columns for a terminal. A table wider than `width` continues in panels that repeat its text columns.
void write_aligned(const Table& table, TextOutput& output, std::size_t width = 120);

}  // namespace terracast
