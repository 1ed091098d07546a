#include "terracast/formats/ztd.hpp"

#include <algorithm>
#include <filesystem>

#include "positions.hpp"
#include "ranges.hpp"
#include "terracast/io/table_reader.hpp"
#include "ztd_rows.hpp"

namespace terracast {
namespace {

using enum ColumnSpec::Kind;

constexpr std::size_t rows_at_once = 1U << 20U;
constexpr double least_delay = 500;  // mm; on Everest it is about 750.
constexpr double most_delay = 3200;

Schema weather_schema() {
  return {{"pressure", number, false, {"press", "pres"}, {{"hpa"}, {"mbar"}, {"mb"}, {"pa", 0.01}, {"kpa", 10}}},
          {"temp", number, false, {"temperature"}, {{"c"}, {"°c"}, {"degc"}, {"celsius"}}}};
}

Schema observation_schema() {
  const std::vector<Unit> lengths{{"mm"}, {"cm", 10}, {"m", 1000}};
  Schema schema = place_schema(false);
  schema.insert(schema.end(), {{"time", time},
                               {"ztd", number, true, {"trotot", "total_delay", "zpd"}, lengths},
                               {"sigma", number, false, {"ztd_sigma", "stddev"}, lengths}});
  schema.append_range(weather_schema());
  return schema;
}

Schema raider_schema() {
  Schema schema = place_schema(true);
  schema.insert(schema.end(), {{"time", time}, {"ztd", number}, {"sigztd", number}, {"times", number, false}});
  return schema;
}

/// RAiDER's delays are in m. Its `times` are seconds of the day, and a row whose delay equals its sigma is corrupt.
void from_raider(Table& table, const Context& context) {
  auto& ztd = std::get<Numbers>(table.column("ztd").cells);
  auto& sigma = std::get<Numbers>(table.column("sigztd").cells);
  auto& times = std::get<Times>(table.column("time").cells);
  const Numbers seconds = table.numbers_or_missing("times");
  std::vector<std::size_t> sound;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (ztd[row] != sigma[row]) sound.push_back(row);
    ztd[row] = std::round(ztd[row] * 1e7) / 1e4;
    sigma[row] = std::round(sigma[row] * 1e7) / 1e4;
    if (is_midnight(times[row]) && seconds[row] > 0 && seconds[row] <= 86400) {
      times[row] += Duration{std::llround(seconds[row])};
    }
  }
  table.column("sigztd").name = "sigma";
  table.remove("times");
  if (sound.size() == table.rows()) return;
  context.notice("{}: left out {} whose delay equals its sigma", table.source(),
                 count_of(table.rows() - sound.size(), "corrupt row"));
  table = table.select(sound);
}

/// Blanks the values outside a range. If those are most of them, the unit must be wrong.
void blank_impossible(Table& table, std::string_view name, double low, double high, std::string_view unit,
                      const Context& context) {
  if (!table.has(name)) return;
  const auto blanked = blank_outside(std::get<Numbers>(table.column(name).cells), low, high);
  if (!blanked) return;
  const std::string fault = fmt::format("{}: {} is {}", table.where(blanked->first_row), name, blanked->first_value);
  if (blanked->count > blanked->kept) {
    const bool metres = name == "ztd" && 1000 * blanked->first_value >= low && 1000 * blanked->first_value <= high;
    throw InputError("{}, but in {} it lies from {} to {}; {}", fault, unit, low, high,
                     metres ? "these look like metres: correct the file's stated unit, or name the column 'ztd (m)'"
                            : "the unit must be wrong");
  }
  context.notice("{}, which is impossible; blanked {} of this kind", fault, count_of(blanked->count, "value"));
}

/// No solution resolves 0.1 mm, so such sigmas are in m, as beside a column `ztd (m)`.
void sigma_to_millimetres(Table& table, const Context& context) {
  if (!table.has("sigma") || !table.column("sigma").unit.empty() || table.column("ztd").unit.empty()) return;
  auto& sigma = std::get<Numbers>(table.column("sigma").cells);
  const auto small = std::ranges::count_if(sigma, [](double value) { return value > 0 && value < 0.1; });
  if (small <= std::ranges::count_if(sigma, [](double value) { return value >= 0.1; })) return;
  for (double& value : sigma) value = std::round(value * 1e7) / 1e4;
  context.notice("{}: the sigmas are too small for mm; reading m", table.source());
}

/// The tidy columns in their order, without optional ones that are empty.
Table tidied(Table table, const LineReader& lines, const Context& context) {
  check_places(table);
  sigma_to_millimetres(table, context);
  blank_impossible(table, "ztd", least_delay, most_delay, "mm", context);
  blank_impossible(table, "pressure", 250, 1100, "hPa", context);
  blank_impossible(table, "temp", -95, 65, "deg C", context);
  if (!table.has("station")) {
    const std::string file = std::filesystem::path(lines.name()).filename();
    table.columns.push_back({"station", Texts(table.rows(), file.substr(0, file.find('.')))});
  }
  std::vector<Column> columns;
  for (const char* name : {"station", "time", "lat", "lon", "height", "ztd"}) {
    columns.push_back(table.has(name) ? std::move(table.column(name))
                                      : Column{name, Numbers(table.lines.size(), missing)});
  }
  for (const char* name : {"sigma", "pressure", "temp", "undulation"}) {
    if (table.has(name) && !std::ranges::all_of(table.numbers(name), [](double value) { return std::isnan(value); })) {
      columns.push_back(std::move(table.column(name)));
    }
  }
  table.columns = std::move(columns);
  return table;
}

/// Nothing for a table with named columns.
std::optional<Table> read_native(LineReader& lines, const Context& context) {
  const std::string_view start = lines.peek().substr(0, 4096);
  if (is_sinex_tro(start)) return read_sinex_tro(lines);
  if (is_bernese_trp(start)) return read_bernese_trp(lines);
  if (is_cost716(start)) return read_cost716(lines, context);
  if (is_suominet(start)) return read_suominet(lines);
  return std::nullopt;
}

}  // namespace

void read_ztd(LineReader& lines, const Context& context, const std::function<void(Table)>& use) {
  if (auto table = read_native(lines, context)) {
    use(tidied(*std::move(table), lines, context));
    return;
  }
  const bool is_raider = !header_of(lines, raider_schema()).bindings.empty();
  read_pieces(lines, is_raider ? raider_schema() : observation_schema(), rows_at_once, [&](Table table) {
    if (is_raider) from_raider(table, context);
    use(tidied(std::move(table), lines, context));
  });
}

Table read_ztd_points(LineReader& lines) {
  Schema schema = place_schema(true);
  schema.insert(schema.end(), {{"time", time, false}, {"elevation", number, false, {"elevation_angle"}}});
  schema.append_range(weather_schema());
  Table table = read_table(lines, schema);
  check_places(table);
  check_range(table, "elevation", 3, 90, "an elevation angle from 3 to 90 degrees");
  check_range(table, "pressure", 250, 1100, "a pressure in hPa");
  check_range(table, "temp", -95, 65, "a temperature in deg C");
  return table;
}

}  // namespace terracast
