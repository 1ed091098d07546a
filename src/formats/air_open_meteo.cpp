// What sets Open-Meteo's CSV apart from other tables with one column per quantity.

#include <tuple>

#include "air_layouts.hpp"
#include "terracast/io/cells.hpp"

namespace terracast::air {

std::optional<AirFile> open_meteo_title(const LineReader& lines, std::string_view title) {
  if (!squeezed(title).contains("utcoffsetseconds")) return std::nullopt;
  const HeaderMatch header = header_of(lines, {{"utc_offset_seconds"}, {"latitude"}, {"longitude"}});
  if (header.bindings.empty()) return std::nullopt;
  Cells cells;
  const auto number = [&](std::size_t column) { return number_in(cells[header.bindings[column].cell]); };
  for (const std::string_view line : split(title, '\n')) {
    cells.split(line, header.separator);
    const double offset = number(0).value_or(missing);
    if (!(std::abs(offset) <= 86400)) continue;
    return AirFile{
        .layout = std::string(open_meteo), .clock = Duration{std::llround(offset)}, .lat = number(1), .lon = number(2)};
  }
  throw InputError("{}: no number of seconds lies under Open-Meteo's utc_offset_seconds", lines.name());
}

void move_preceding_hours(AirFile& file) {
  Table& table = file.table;
  const Times& times = table.times("time");
  const Times issued = table.has("issued") ? table.times("issued") : Times(times.size(), no_time);
  const Texts stations = table.has("station") ? table.texts("station") : Texts(times.size(), "");
  std::map<std::tuple<std::uint32_t, Time, Time>, std::size_t> row_at;
  for (std::size_t row = 0; row < times.size(); ++row) row_at[{stations.code(row), issued[row], times[row]}] = row;
  for (const char* name : {"precip", "radiation", "sunshine"}) {
    if (!table.has(name)) continue;
    auto& values = std::get<Numbers>(table.column(name).cells);
    const Numbers as_stamped = values;
    for (std::size_t row = 0; row < times.size(); ++row) {
      const auto next = row_at.find({stations.code(row), issued[row], times[row] + std::chrono::hours{1}});
      values[row] = next == row_at.end() ? missing : as_stamped[next->second];
    }
    file.assumed += fmt::format("{} moved back to the hour that it covers; ", name);
  }
}

}  // namespace terracast::air
