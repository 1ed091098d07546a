#pragma once

#include <optional>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads a CSV, Campbell TOA5, USCRN (hourly or daily) or ISMN file, whichever its content shows it to be, into `time`,
/// `sm_<depth>cm` (m3/m3), `precip`, `temp` and `station`, as far as it has them. Impossible values are dropped and
/// counted.
/// @param in_percent  whether moisture without a stated unit is in per cent; by default, if most values exceed 1.
[[nodiscard]] Table read_soil(LineReader& lines, std::optional<bool> in_percent, const Context& context);

/// The ISMN files of moisture, rain and air temperature in a folder and those within it, sorted by name.
[[nodiscard]] std::vector<std::string> ismn_files_in(const std::string& folder);

/// Where two ISMN files give the same station, column and time, as overlapping probes do, keeps the earlier file's
/// value.
void prefer_first_probe(std::span<Table> tables, const Context& context);

/// A forecast: `time`, `precip` and/or `irrigation` in mm, and optionally `station` and `issued`.
[[nodiscard]] Table read_rain_forecast(LineReader& lines);

}  // namespace terracast
