#pragma once

#include <optional>
#include <string>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// Reads GMT psvelo, GLOBK, QOCA map, PBO, MIDAS, StrainTool or a table with named columns, recognised by content.
/// @param unit  `mm/yr`, `cm/yr` or `m/yr`, for a file that does not fix its own.
/// @returns `lon,lat,ve,vn` and whichever of `station,se,sn,corr,vu,su` the file has, in degrees and mm/yr.
/// @throws InputError for impossible positions, errors or correlations, and for values that look like m/yr.
[[nodiscard]] Table read_velocities(LineReader& lines, const std::optional<std::string>& unit, const Context& context);

/// Reads `lon,lat` and whichever of `station,se,sn,su` the file has: a table, any velocity file, or bare lines of
/// `lon lat [name]`.
[[nodiscard]] Table read_points(LineReader& lines);

/// `lon lat ve vn se sn corr name`, for GMT's `velo -Se`. Absent errors are written as 0, and rows without a
/// velocity are left out.
void write_psvelo(const Table& table, TextOutput& output);

}  // namespace terracast
