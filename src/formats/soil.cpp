#include "terracast/formats/soil.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "soil_layouts.hpp"
#include "terracast/core/soil_columns.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

using Kind = ColumnSpec::Kind;

const ColumnSpec& station_column() {
  static const ColumnSpec spec{
      "station", Kind::text, false, {"site", "station id", "site id", "station name", "wbanno", "wban"}};
  return spec;
}

ColumnSpec water_column(std::string name, std::vector<std::string_view> aliases) {
  return {std::move(name),
          Kind::number,
          false,
          std::move(aliases),
          {{"mm"}, {"cm", 10}, {"in", 25.4}, {"inch", 25.4}, {"inches", 25.4}}};
}

ColumnSpec rain_column() {
  return water_column("precip", {"precipitation", "prcp", "rain", "rainfall", "ppt", "precipitation sum", "rain sum",
                                 "p_calc", "p_daily_calc", "rain_mm_tot", "rain_tot", "precip_tot", "降水量"});
}

ColumnSpec temperature_column() {
  return {"temp",
          Kind::number,
          false,
          {"temperature", "air temperature", "air temp", "tair", "tavg", "tmean", "ta", "t_hr_avg", "t_daily_avg",
           "airtc_avg", "airtc", "airt_c_avg", "气温"},
          {{"c"}, {"degc"}, {"°c"}, {"℃"}, {"celsius"}}};
}

/// The depth in cm in a name such as `vwc_5cm`, `SWC 0.1 m`, `sm_0-10cm` or USCRN's `SOIL_MOISTURE_5`.
std::optional<double> depth_in(std::string_view cell) {
  std::string name = lower(cell.substr(0, cell.find_first_of("([")));
  std::erase_if(name, [](char c) { return is_blank(c) || c == '_'; });
  constexpr std::array<std::string_view, 8> kinds{"soilmoisture", "sm",       "vwc",          "swc",
                                                  "theta",        "moisture", "watercontent", "soilwater"};
  const std::size_t digit = std::min(name.find_first_of("0123456789"), name.size());
  const std::size_t unit = std::min(name.find_first_not_of("0123456789.-", digit), name.size());
  const std::string kind = name.substr(0, digit - (digit > 0 && name[digit - 1] == '-' ? 1 : 0));
  const auto bounds = split(std::string_view(name).substr(digit, unit - digit), '-');
  const auto from = bounds.empty() ? std::nullopt : parse_number(bounds.front());
  if (!from || !std::ranges::contains(kinds, kind)) return std::nullopt;
  const double depth = (*from + parse_number(bounds.back()).value_or(*from)) / 2;

  std::string_view rest = std::string_view(name).substr(unit);
  for (const std::string_view suffix : {"avg", "mean", "daily", "pct", "percent"}) {
    if (rest.ends_with(suffix)) rest.remove_suffix(suffix.size());
  }
  const std::map<std::string_view, double> centimetres{{"cm", 1}, {"mm", 0.1}, {"m", 100}, {"in", 2.54}};
  if (centimetres.contains(rest)) return depth * centimetres.at(rest);
  const bool is_uscrn_name =
      rest.empty() && kind == kinds.front() && std::ranges::contains(std::array{5, 10, 20, 50, 100}, depth);
  return is_uscrn_name ? std::optional(depth) : std::nullopt;
}

ColumnSpec moisture_spec(std::string name, std::vector<std::string_view> aliases) {
  return {std::move(name),
          Kind::number,
          true,
          std::move(aliases),
          {{"m3/m3"},
           {"m^3/m^3"},
           {"m³/m³"},
           {"cm3/cm3"},
           {"v/v"},
           {"fraction"},
           {"%", 0.01},
           {"vol%", 0.01},
           {"percent", 0.01},
           {"pct", 0.01}}};
}

/// Also reads TOA5, whose logger line is a title and whose unit and processing lines are unit rows.
Table read_soil_table(LineReader& lines) {
  Schema schema{station_column(), {"time", Kind::time}, rain_column(), temperature_column()};
  const HeaderMatch header = header_of(lines, schema);
  const std::vector<ColumnName>& renamed = lines.options().columns;
  std::map<double, ColumnSpec> depths;
  for (const ColumnName& name : renamed) {
    const bool is_here = std::ranges::any_of(
        header.cells, [&](const std::string& cell) { return lower(cell).starts_with(lower(name.in_file)); });
    if (const auto depth = moisture_depth(name.tidy); depth && is_here)
      depths[*depth] = moisture_spec(moisture_column(*depth), {name.in_file});
  }
  for (const std::string& cell : header.cells) {
    const auto depth = depth_in(cell);
    if (!depth || std::ranges::contains(renamed, cell, &ColumnName::in_file)) continue;
    const std::string name = moisture_column(*depth);
    if (!depths.try_emplace(*depth, moisture_spec(name, {cell})).second &&
        !std::ranges::contains(renamed, name, &ColumnName::tidy)) {
      throw InputError("{}: two columns are at {} cm; choose one with --columns {}=NAME", lines.name(), *depth, name);
    }
  }
  const auto looks_moist = [](const std::string& cell) {
    return std::ranges::any_of(std::array{"vwc", "swc", "moist", "water", "sm"},
                               [&](const char* word) { return lower(cell).contains(word); });
  };
  const auto is_weather = [](const Binding& b) { return b.spec.name == "precip" || b.spec.name == "temp"; };
  const auto unplaced = std::ranges::find_if(header.cells, looks_moist);
  if (depths.empty() && !header.cells.empty() &&
      (unplaced != header.cells.end() || std::ranges::none_of(header.bindings, is_weather))) {
    throw InputError("{}: no column names a depth, as sm_5cm does; say which is which, as in --columns sm_5cm={}",
                     lines.name(), unplaced == header.cells.end() ? "NAME" : *unplaced);
  }
  auto place = schema.begin() + 2;
  for (auto& [depth, spec] : depths) place = std::next(schema.insert(place, std::move(spec)));
  return read_table(lines, schema);
}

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
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row]) || (values[row] >= least && values[row] <= most)) continue;
    if (std::exchange(values[row], missing) != -99) rows.push_back(row);
  }
  if (rows.empty()) return;
  if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) {
    throw InputError("{}: no value of {} lies between {} and {}; is it in another unit?", table.where(rows.front()),
                     column.name, least, most);
  }
  context.notice("{}: dropped {} of {} outside {} to {}, the first here", table.where(rows.front()),
                 count_of(rows.size(), "value"), column.name, least, most);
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

Table read_rain_forecast(LineReader& lines) {
  Table table = read_table(lines, {station_column(),
                                   {"issued", Kind::time, false},
                                   {"time", Kind::time},
                                   rain_column(),
                                   water_column("irrigation", {})});
  if (!table.has("precip") && !table.has("irrigation"))
    throw InputError("{}: the forecast has no precip or irrigation column", lines.name());
  return table;
}

}  // namespace terracast
