// What sets Open-Meteo's CSV apart from other tables with one column per quantity.

#include <tuple>

#include "air_layouts.hpp"
#include "terracast/io/cells.hpp"

namespace terracast::air {

std::optional<AirFile> open_meteo_title(std::string_view title) {
  const std::size_t header = title.find("utc_offset_seconds");
  if (header == std::string_view::npos || header == 0) return std::nullopt;
  AirFile file{{}, std::string(open_meteo)};
  Cells cells;
  for (const std::string_view line : split(title.substr(header), '\n')) {
    cells.split(line, title[header - 1]);
    const double offset = number_in(cells[3]).value_or(missing);
    if (!(std::abs(offset) <= 86400)) continue;
    file.lat = number_in(cells[0]);
    file.lon = number_in(cells[1]);
    file.clock = Duration{std::llround(offset)};
    break;
  }
  return file;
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
