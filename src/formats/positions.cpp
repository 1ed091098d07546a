#include "positions.hpp"

#include <algorithm>

#include "terracast/core/error.hpp"

namespace terracast {

Schema position_schema() {
  using enum ColumnSpec::Kind;
  return {{"station", text, false, {"site", "code", "stat", "sta", "station_id", "name", "id"}},
          {"lon", number, true, {"longitude", "long", "lng", "lon_deg", "经度"}},
          {"lat", number, true, {"latitude", "lat_deg", "纬度"}}};
}

void check_range(const Table& table, std::string_view column, double low, double high, std::string_view what) {
  if (!table.has(column)) return;
  const Numbers& values = table.numbers(column);
  const auto bad = std::ranges::find_if(values, [=](double value) { return value < low || value > high; });
  if (bad == values.end()) return;
  throw InputError("{}: {} is {}, which is not {}", table.where(static_cast<std::size_t>(bad - values.begin())), column,
                   *bad, what);
}

void check_positions(const Table& table) {
  check_range(table, "lon", -360, 360, "a longitude in degrees");
  check_range(table, "lat", -90, 90, "a latitude in degrees; are longitude and latitude swapped?");
}

}  // namespace terracast
