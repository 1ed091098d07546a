#include "positions.hpp"

#include "ranges.hpp"

namespace terracast {

Schema position_schema() {
  using enum ColumnSpec::Kind;
  return {{"station", text, false, {"site", "code", "stat", "sta", "station_id", "name", "id"}},
          {"lon", number, true, {"longitude", "long", "lng", "lon_deg", "经度"}},
          {"lat", number, true, {"latitude", "lat_deg", "纬度"}}};
}

Schema place_schema(bool required) {
  using enum ColumnSpec::Kind;
  Schema schema = position_schema();
  for (ColumnSpec& column : schema) column.required = column.required && required;
  schema.insert(schema.end(),
                {{"height", number, required, {"hgt", "hgt_m", "ellipsoidal_height"}, {{"m"}, {"km", 1000}}},
                 {"undulation", number, false, {"undu", "geoid"}, {{"m"}}}});
  return schema;
}

void check_positions(const Table& table) {
  check_range(table, "lon", -360, 360, "a longitude in degrees");
  check_range(table, "lat", -90, 90, "a latitude in degrees; are longitude and latitude swapped?");
}

void check_places(const Table& table) {
  check_positions(table);
  check_range(table, "height", -500, 9000, "a height in m, from -500 to 9000");
  check_range(table, "undulation", -120, 120, "a geoid undulation in m");
}

}  // namespace terracast
