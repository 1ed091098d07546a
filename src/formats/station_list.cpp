#include <map>

#include "positions.hpp"
#include "terracast/core/text.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/geo/ellipsoid.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

/// Finds a station's row in a list, by its name or by the four-character code that starts a nine-character one.
class NameIndex {
 public:
  explicit NameIndex(const Table& positions) {
    const Texts& listed = positions.texts("station");
    for (std::size_t row = 0; row < positions.rows(); ++row) {
      const std::string name = lower(listed[row]);
      const auto [entry, is_new] = by_name_.try_emplace(name, row);
      if (is_new && name.size() == 9) by_code_.emplace(name.substr(0, 4), row);
      for (const char* column : {"lat", "lon", "height"}) {
        if (is_new || positions.numbers(column)[row] == positions.numbers(column)[entry->second]) continue;
        throw InputError("{}: {} has another position at {}", positions.where(row), quote(listed[row]),
                         positions.where(entry->second));
      }
    }
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view spelled) const {
    const std::string name = lower(spelled);
    if (by_name_.contains(name)) return by_name_.at(name);
    if (name.size() == 9 && by_name_.contains(name.substr(0, 4))) return by_name_.at(name.substr(0, 4));
    if (by_code_.count(name) == 1) return by_code_.find(name)->second;
    return std::nullopt;
  }

 private:
  std::map<std::string, std::size_t> by_name_;
  std::multimap<std::string, std::size_t> by_code_;
};

}  // namespace

Table read_station_positions(LineReader& lines) {
  Schema geodetic = place_schema(true);
  geodetic.front().required = true;
  const Schema cartesian{geodetic.front(), {"x"}, {"y"}, {"z"}};
  const bool is_cartesian =
      header_of(lines, geodetic).bindings.empty() && !header_of(lines, cartesian).bindings.empty();
  Table table = read_table(lines, is_cartesian ? cartesian : geodetic);
  if (is_cartesian) {
    TableBuilder places;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Geodetic place = to_geodetic({table.numbers("x")[row], table.numbers("y")[row], table.numbers("z")[row]});
      places.row().number("lon", place.lon).number("lat", place.lat).number("height", place.height);
    }
    table.columns.append_range(places.finish().columns);
  }
  check_places(table);
  return table;
}

void apply_positions(Table& observations, const Table& positions) {
  const NameIndex index(positions);
  std::vector<std::optional<std::size_t>> row_of;
  for (const std::string& name : observations.texts("station").levels()) row_of.push_back(index.find(name));
  for (const char* name : {"lat", "lon", "height", "undulation"}) {
    if (!positions.has(name)) continue;
    if (!observations.has(name)) observations.columns.push_back({name, Numbers(observations.rows(), missing)});
    const Texts& stations = observations.texts("station");
    const Numbers& given = positions.numbers(name);
    auto& values = std::get<Numbers>(observations.column(name).cells);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (const auto listed = row_of[stations.code(row)]) values[row] = given[*listed];
    }
  }
}

}  // namespace terracast
