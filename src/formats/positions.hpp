#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/schema.hpp"

namespace terracast {

/// `station` (optional), `lon` and `lat`, with their usual other names.
[[nodiscard]] Schema position_schema();

/// Those, with `height` and an optional `undulation`. Names that usually mean a height above sea level are no synonyms.
[[nodiscard]] Schema place_schema(bool required);

/// Longitudes may follow any convention from -360 to 360.
void check_positions(const Table& table);

/// Positions, heights and undulations.
void check_places(const Table& table);

}  // namespace terracast
