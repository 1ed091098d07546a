#pragma once

#include <functional>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"

namespace terracast {

struct StationRows {
  std::string name;  ///< Empty if the input names no station.
  Table rows;        ///< One per time, in time order, without a `station` column.
};

/// Joins the tables of several files on time and station. Stations come in order of first appearance.
///
/// Files without a station are parts of one record, unless two of them give different values of a target at one time:
/// then each is a station, named after its file. A file with neither station nor target, such as weather, serves all.
/// @param is_target  whether a column holds a predicted quantity.
/// @throws InputError where two rows of one station and time disagree.
[[nodiscard]] std::vector<StationRows> join_by_station(std::vector<Table> tables,
                                                       const std::function<bool(std::string_view)>& is_target,
                                                       const Context& context);

/// The rows of a table that apply to one station: all, if it has no `station` column or `name` is empty and it has one
/// station only.
[[nodiscard]] Table rows_of_station(const Table& table, std::string_view name);

/// The stations' rows as one table, led by `station` if they have names.
[[nodiscard]] Table stacked(std::vector<StationRows> stations);

}  // namespace terracast
