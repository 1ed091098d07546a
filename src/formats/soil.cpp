#include "terracast/formats/soil.hpp"

#include <algorithm>
#include <cmath>

#include "line_fields.hpp"
#include "ranges.hpp"
#include "soil_layouts.hpp"
#include "terracast/core/soil_columns.hpp"

namespace terracast {
namespace {

bool mostly_exceeds_one(const Numbers& values) {
  return std::ranges::count_if(values, [](double v) { return v > 1; }) >
         std::ranges::count_if(values, [](double v) { return v > 0 && v <= 1; });
}

/// Whether the file stated the column's unit, and its values bear that out.
bool is_settled(const Column& moisture) {
  return !moisture.unit.empty() && !mostly_exceeds_one(std::get<Numbers>(moisture.cells));
}

bool shows_percent(const Table& table, const Context& context) {
  const Column* large = nullptr;
  const Column* small = nullptr;
  for (const Column& column : table.columns) {
    if (!is_moisture(column.name) || is_settled(column)) continue;
    const auto& values = std::get<Numbers>(column.cells);
    if (mostly_exceeds_one(values)) large = &column;
    if (std::ranges::any_of(values, [](double v) { return v > 0; }) &&
        std::ranges::none_of(values, [](double v) { return v > 1; })) {
      small = &column;
    }
  }
  if (large == nullptr) return false;
  if (small != nullptr) {
    throw InputError("{}: {} looks like per cent, but {} like m3/m3; state each unit in the header, or give --unit",
                     table.source(), large->name, small->name);
  }
  context.notice("{}: read the moisture as per cent, since it exceeds 1", table.source());
  return true;
}

/// Empties the values outside a range. -99 is USCRN's mark for none, so it is not counted.
void drop_impossible(Table& table, Column& column, double least, double most, const Context& context) {
  auto& values = std::get<Numbers>(column.cells);
  std::ranges::replace(values, -99.0, missing);
  const auto blanked = blank_outside(values, least, most);
  if (!blanked) return;
  if (blanked->kept == 0) {
    throw InputError("{}: no value of {} lies between {} and {}; is it in another unit?",
                     table.where(blanked->first_row), column.name, least, most);
  }
  context.notice("{}: dropped {} of {} outside {} to {}, the first here", table.where(blanked->first_row),
                 count_of(blanked->count, "value"), column.name, least, most);
}

void check_moisture(Table& table, Column& column, bool in_percent, bool is_logger, const Context& context) {
  auto& values = std::get<Numbers>(column.cells);
  for (double& value : values) value = in_percent && value != -99 ? value / 100 : value;
  drop_impossible(table, column, 0, 1, context);
  // A logger writes zeros until its probes are wired.
  const std::span before(values.begin(), std::ranges::find_if(values, [](double value) { return value > 0; }));
  if (const auto zeros = std::ranges::count(before, 0.0); is_logger && zeros > 0) {
    std::ranges::fill(before, missing);
    context.notice("{}: dropped {} before the first reading of {}", table.source(),
                   count_of(static_cast<std::size_t>(zeros), "zero"), column.name);
  }
}

Table read_layout(LineReader& lines, const Context& context) {
  if (is_uscrn(first_line_of(lines.peek()))) return read_uscrn(lines);
  return is_ismn(lines) ? read_ismn(lines, context) : read_soil_table(lines);
}

}  // namespace

Table read_soil(LineReader& lines, std::optional<bool> in_percent, const Context& context) {
  const bool is_logger = lower(first_line_of(lines.peek()).substr(0, 6)).contains("toa5");
  Table table = read_layout(lines, context);
  if (!in_percent) in_percent = shows_percent(table, context);
  for (Column& column : table.columns) {
    if (is_moisture(column.name)) check_moisture(table, column, *in_percent && !is_settled(column), is_logger, context);
    if (column.name == "precip") drop_impossible(table, column, 0, 2000, context);
    if (column.name == "temp") drop_impossible(table, column, -90, 70, context);
  }
  return table;
}

}  // namespace terracast
