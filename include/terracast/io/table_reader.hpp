#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/schema.hpp"

namespace terracast {

struct HeaderMatch {
  std::vector<Binding> bindings;
  char separator = ' ';
  std::vector<std::string> cells{};  ///< The whole header, for a reader whose columns are not known in advance.
};

/// The schema's columns in the header ahead, which stays unread. There are none unless all the required ones are there.
[[nodiscard]] HeaderMatch header_of(const LineReader& lines, const Schema& schema);

/// Reads delimited text as people and spreadsheets save it: comma, semicolon, tab, bar or blank separators; quoted
/// cells; decimal commas; title, comment, unit and empty rows; columns in any order, with others between.
/// The table has the schema's columns that the file has, under their tidy names and in their tidy units.
/// A column's `unit` is set only where the file stated one.
/// @throws InputError with the file and line, for anything unreadable or ambiguous, and past 100 million rows.
[[nodiscard]] Table read_table(LineReader& lines, const Schema& schema);

/// As read_table(), but hands the rows over in pieces of at most `rows`.
void read_pieces(LineReader& lines, const Schema& schema, std::size_t rows, const std::function<void(Table)>& use);

}  // namespace terracast
