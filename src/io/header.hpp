#pragma once

#include <optional>
#include <string>
#include <vector>

#include "terracast/io/line_reader.hpp"
#include "terracast/io/schema.hpp"

namespace terracast {

struct Header {
  std::size_t lines_before = 0;
  std::string text;
  char separator = ',';
  std::size_t width = 0;
  std::vector<std::string> cells;
  std::vector<Binding> bindings;
  std::vector<std::string> absent;  ///< Required columns that it lacks.
};

/// The line and separator, in the text ahead, that come nearest to the schema.
/// @throws InputError if two of its cells name the same column.
[[nodiscard]] Header find_header(const LineReader& lines, const Schema& schema);

/// Notes which entries of `--columns` the header's bindings use.
void mark_columns_found(const Header& header, const ReadOptions& options);

/// The factor from a stated unit to the column's tidy one: 1 if none is stated or needed, nothing if it is unknown.
[[nodiscard]] std::optional<double> unit_factor(const ColumnSpec& spec, std::string_view unit);

}  // namespace terracast
