// Soil moisture and rain in tables with named columns.
#include <algorithm>
#include <array>
#include <map>

#include "soil_layouts.hpp"
#include "terracast/core/soil_columns.hpp"
#include "terracast/core/text.hpp"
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

}  // namespace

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
