#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/schema.hpp"

namespace terracast {

/// `station` (optional), `lon` and `lat`, with their usual other names.
[[nodiscard]] Schema position_schema();

/// @throws InputError, saying that the value is not `what`, if the table has the column and a value is out of range.
void check_range(const Table& table, std::string_view column, double low, double high, std::string_view what);

/// Longitudes may follow any convention from -360 to 360.
void check_positions(const Table& table);

}  // namespace terracast
