// OpenAQ's exports: one reading a row, stamped at the end of its hour.

#include "air_layouts.hpp"
#include "air_pivot.hpp"

namespace terracast::air {

std::optional<Raw> read_openaq(LineReader& lines, const Context& context) {
  using Kind = ColumnSpec::Kind;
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
