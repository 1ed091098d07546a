#pragma once

#include "line_fields.hpp"
#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/geo/ellipsoid.hpp"
#include "terracast/io/line_reader.hpp"

/// The delay formats of GNSS software. Each `is_` test looks at the start of a file.
namespace terracast {

/// In the tidy table's units.
struct ZtdRow {
  std::string_view station;
  Time time;
  double ztd = missing;
  double sigma = missing;
  Geodetic position{missing, missing, missing};
  double undulation = missing;
  double pressure = missing;
  double temp = missing;
};

class ZtdRows {
 public:
  explicit ZtdRows(const LineReader& lines) : rows_(lines) {}

  /// From the reader's current line.
  void add(const ZtdRow& row) {
    TableBuilder& cells = rows_.row().text("station", row.station).time("time", row.time);
    cells.number("lat", row.position.lat, 8).number("lon", row.position.lon, 8);
    cells.number("height", row.position.height, 3).number("ztd", row.ztd, 4).number("sigma", row.sigma, 4);
    cells.number("pressure", row.pressure).number("temp", row.temp, 4).number("undulation", row.undulation, 3);
  }

  [[nodiscard]] Table finish() { return rows_.finish("delays"); }

 private:
  LineRows rows_;
};

[[nodiscard]] bool is_sinex_tro(std::string_view start);
[[nodiscard]] Table read_sinex_tro(LineReader& lines);

[[nodiscard]] bool is_bernese_trp(std::string_view start);
[[nodiscard]] Table read_bernese_trp(LineReader& lines);

[[nodiscard]] bool is_cost716(std::string_view start);
[[nodiscard]] Table read_cost716(LineReader& lines, const Context& context);

[[nodiscard]] bool is_suominet(std::string_view start);
[[nodiscard]] Table read_suominet(LineReader& lines);

}  // namespace terracast
