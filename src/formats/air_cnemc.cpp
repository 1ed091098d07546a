// CNEMC's wide files: a row for each hour and pollutant, and a column for each station.

#include "air_layouts.hpp"
#include "air_pivot.hpp"
#include "terracast/io/cells.hpp"
#include "terracast/io/missing_marks.hpp"

namespace terracast::air {
namespace {

using Kind = ColumnSpec::Kind;

Time wide_stamp(std::string_view date, std::string_view clock, const LineReader& lines) {
  const auto day = parse_time(date);
  const double hour = parse_number(clock).value_or(-1);
  if (!day || hour < 0 || hour > 24)
    throw lines.error("{} and {} are not a date and an hour", quote(date), quote(clock));
  return *day + Duration{std::llround(hour * 3600)};
}

double wide_value(std::string_view cell, const LineReader& lines) {
  if (const auto value = number_in(cell)) return *value;
  if (is_missing_mark(cell)) return missing;
  throw lines.error("{} is not a number", quote(cell));
}

/// `1001A`.
bool is_station_code(std::string_view name) {
  return name.size() == 5 && std::ranges::all_of(name.substr(0, 4), is_digit) && is_letter(name.back());
}

/// Beside station codes any other column is an extra. Names of cities or sites cannot be told from one.
std::vector<std::size_t> wanted_cells(const HeaderMatch& header, const AirOptions& options, const LineReader& lines) {
  const bool has_codes = std::ranges::any_of(header.cells, is_station_code);
  std::vector<std::size_t> wanted;
  for (std::size_t cell = 0; cell < header.cells.size(); ++cell) {
    const std::string& name = header.cells[cell];
    const bool is_station = has_codes ? is_station_code(name) : !name.empty() && !name.starts_with("Unnamed:");
    if (is_station && !std::ranges::contains(header.bindings, cell, &Binding::cell)) wanted.push_back(cell);
  }
  if (!options.stations.empty() && wanted.size() > most_stations_as_neighbours) {
    std::erase_if(wanted, [&](std::size_t cell) {
      return !std::ranges::contains(options.stations, lower(header.cells[cell]), lower);
    });
  }
  if (wanted.empty()) throw InputError("{}: it has none of the stations of --station", lines.name());
  return wanted;
}

}  // namespace

std::optional<Raw> read_cnemc_wide(LineReader& lines, const AirOptions& options, const Context& context) {
  const HeaderMatch header = header_of(lines, {{"date", Kind::text}, {"hour"}, {"type", Kind::text}});
  if (header.bindings.empty() ||
      std::ranges::any_of(header.cells, [](const std::string& cell) { return !pollutant_named(cell).empty(); })) {
    return std::nullopt;
  }
  const std::size_t last_key = std::ranges::max(header.bindings, {}, &Binding::cell).cell;
  Cells cells;
  // Leaves the line's cells in `cells`.
  const auto pollutant_in = [&](std::string_view line) {
    cells.split(line, header.separator);
    return cells.size() <= last_key ? "" : pollutant_named(cells[header.bindings[2].cell]);
  };
  if (std::ranges::all_of(split(lines.peek(), '\n'), &std::string_view::empty, pollutant_in)) return std::nullopt;
  const std::vector<std::size_t> wanted = wanted_cells(header, options, lines);
  Pivot pivot(lines.name());
  std::size_t others = 0;
  while (const auto line = lines.next()) {
    // The other types are the index and running means, which restart each day with short windows.
    const std::string_view name = pollutant_in(*line);
    if (name.empty() && parse_time(cells[header.bindings[0].cell])) ++others;
    if (name.empty() || line->starts_with('#') || (options.ozone_only && name != "o3")) continue;
    if (cells.size() < header.cells.size() && lines.line_was_unfinished())
      throw lines.error("the file looks truncated");
    if (cells.filled() > header.cells.size()) {
      throw lines.error("{} cells where the header has {}", cells.size(), header.cells.size());
    }
    const Time time = wide_stamp(cells[header.bindings[0].cell], cells[header.bindings[1].cell], lines);
    for (const std::size_t cell : wanted) {
      pivot.add(header.cells[cell], time, name, wide_value(cells[cell], lines), lines.line_number());
    }
  }
  if (others > 0) {
    context.notice("{}: left out {} of other types, such as running means", lines.name(), count_of(others, "row"));
  }
  Raw raw{{std::move(pivot).finish(), "CNEMC wide", false, "cn"}, true, {{"co", "mg/m3"}}};
  raw.file.clock = raw.file.zone = std::chrono::hours{8};
  return raw;
}

}  // namespace terracast::air
