// Layouts that give one reading at a time: CNEMC's wide files and OpenAQ.

#include <ranges>
#include <utility>

#include "air_layouts.hpp"
#include "terracast/io/missing_marks.hpp"

namespace terracast::air {
namespace {

using Kind = ColumnSpec::Kind;

std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells = separator == ' ' ? words(line) : split(line, separator);
  for (std::string_view& cell : cells) {
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"')) cell = cell.substr(1, cell.size() - 2);
  }
  return cells;
}

Time wide_stamp(std::string_view date, std::string_view clock, const LineReader& lines) {
  const auto day = parse_time(date);
  const double hour = parse_number(clock).value_or(-1);
  if (!day || hour < 0 || hour > 24)
    throw lines.error("{} and {} are not a date and an hour", quote(date), quote(clock));
  return *day + Duration{std::llround(hour * 3600)};
}

double wide_value(std::string_view cell, const LineReader& lines) {
  if (const auto value = parse_number(cell, cell.contains(',') ? ',' : '.')) return *value;
  if (is_missing_mark(cell)) return missing;
  throw lines.error("{} is not a number", quote(cell));
}

/// Not the header, a title or an empty row.
bool is_reading(std::span<const std::string_view> cells, const HeaderMatch& header) {
  const std::size_t date = header.bindings.front().cell;
  return date < cells.size() && parse_time(cells[date]);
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

void Pivot::add(std::string_view station, Time time, std::string_view quantity, double value, std::uint32_t line) {
  if (std::isnan(value)) return;
  auto known = rows_.find(station);
  if (known == rows_.end()) known = rows_.try_emplace(std::string(station)).first;
  const auto [entry, is_new] = known->second.try_emplace(time, times_.size());
  if (is_new) {
    stations_.push_back(station);
    times_.push_back(time);
    lines_.push_back(line);
  }
  Numbers& column = values_[quantity];
  column.resize(times_.size(), missing);
  const double before = std::exchange(column[entry->second], value);
  if (!std::isnan(before) && before != value) {
    throw InputError("{}:{}: {} at {} is {}, but an earlier row for that time gives {}", file_, line, quantity,
                     quote(station), value, before);
  }
}

Table Pivot::finish() && {
  if (times_.empty()) throw InputError("{}: there are no readings of ozone or other pollutants", file_);
  const std::size_t rows = times_.size();
  Table table{{{"time", std::move(times_)}, {"station", std::move(stations_)}}, Texts(rows, file_), std::move(lines_)};
  for (auto& [name, column] : values_) {
    column.resize(rows, missing);
    table.columns.push_back({std::string(name), std::move(column)});
  }
  return table;
}

std::optional<Raw> read_cnemc_wide(LineReader& lines, const AirOptions& options, const Context& context) {
  const HeaderMatch header = header_of(lines, {{"date", Kind::text}, {"hour"}, {"type", Kind::text}});
  if (header.bindings.empty() ||
      std::ranges::any_of(header.cells, [](const std::string& cell) { return !pollutant_named(cell).empty(); })) {
    return std::nullopt;
  }
  const std::size_t last_key = std::ranges::max(header.bindings, {}, &Binding::cell).cell;
  const auto pollutant_in = [&](const std::vector<std::string_view>& cells) {
    return cells.size() <= last_key ? "" : pollutant_named(cells[header.bindings[2].cell]);
  };
  const auto gives_pollutant = [&](std::string_view line) {
    return !pollutant_in(cells_of(line, header.separator)).empty();
  };
  if (std::ranges::none_of(split(lines.peek(), '\n'), gives_pollutant)) return std::nullopt;
  const std::vector<std::size_t> wanted = wanted_cells(header, options, lines);
  Pivot pivot(lines.name());
  std::size_t others = 0;
  while (const auto line = lines.next()) {
    const auto cells = cells_of(*line, header.separator);
    // The other types are the index and running means, which restart each day with short windows.
    const std::string_view name = pollutant_in(cells);
    if (name.empty() && is_reading(cells, header)) ++others;
    if (name.empty() || line->starts_with('#') || (options.ozone_only && name != "o3")) continue;
    if (cells.size() < header.cells.size() && lines.line_was_unfinished())
      throw lines.error("the file looks truncated");
    if (std::ranges::any_of(cells | std::views::drop(header.cells.size()), &std::string_view::size)) {
      throw lines.error("{} cells where the header has {}", cells.size(), header.cells.size());
    }
    const Time time = wide_stamp(cells[header.bindings[0].cell], cells[header.bindings[1].cell], lines);
    for (const std::size_t cell : wanted) {
      if (cell < cells.size()) {
        pivot.add(header.cells[cell], time, name, wide_value(cells[cell], lines), lines.line_number());
      }
    }
  }
  if (others > 0) {
    context.notice("{}: left out {} of other types, such as running means", lines.name(), count_of(others, "row"));
  }
  Raw raw{{std::move(pivot).finish(), "CNEMC wide", false, "cn"}, true, {{"co", "mg/m3"}}};
  raw.file.clock = raw.file.zone = std::chrono::hours{8};
  return raw;
}

std::optional<Raw> read_openaq(LineReader& lines, const Context& context) {
  const Schema schema{{"time", Kind::text, true, {"local", "datetime_local", "datetime", "utc", "datetime_utc"}},
                      {"station", Kind::text, true, {"location", "location_name", "location_id"}},
                      {"parameter", Kind::text},
                      {"value"},
                      {"unit", Kind::text, true, {"units"}},
                      {"lat", Kind::number, false, {"latitude"}},
                      {"lon", Kind::number, false, {"longitude"}}};
  if (header_of(lines, schema).bindings.empty()) return std::nullopt;
  Table table = read_table(lines, schema);
  Raw raw{{{}, "OpenAQ"}, true};
  const bool only_utc = std::ranges::all_of(table.texts("time").levels(), [](auto& t) { return t.ends_with('Z'); });
  const Duration standard = stamps_to_utc(table, "time");
  raw.file.clock = Duration::zero();
  if (!only_utc) raw.file.zone = standard;
  if (table.has("lat") && !std::isnan(table.numbers("lat")[0])) raw.file.lat = table.numbers("lat")[0];
  if (table.has("lon") && !std::isnan(table.numbers("lon")[0])) raw.file.lon = table.numbers("lon")[0];

  Pivot pivot(lines.name());
  std::size_t others = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string_view name = pollutant_named(table.texts("parameter")[row]);
    if (name.empty()) {
      ++others;
      continue;
    }
    note_unit(raw, name, table, row);
    pivot.add(table.texts("station")[row], table.times("time")[row], name, table.numbers("value")[row],
              table.lines[row]);
  }
  if (others > 0) context.notice("{}: left out {} of other parameters", lines.name(), count_of(others, "row"));
  raw.file.table = std::move(pivot).finish();
  return raw;
}

}  // namespace terracast::air
