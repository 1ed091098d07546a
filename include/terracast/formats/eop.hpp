#pragma once

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads IERS 14 C04, 20 C04, finals2000A or a tidy table, recognised by content.
/// @returns the observations as `time,x,y` and whichever of `ut1_utc,lod,dx,dy,x_err,y_err` it has, in arcsec and s.
///          Values flagged as predicted are left out, with a notice.
[[nodiscard]] Table read_eop(LineReader& lines, const Context& context);

/// Reads an archive of Bulletin A issues: `issued,time,flag,x,y`, and optionally the stated errors `x_err,y_err`.
/// The flag is P on predicted rows.
[[nodiscard]] Table read_vintages(LineReader& lines);

}  // namespace terracast
