#pragma once

#include <functional>
#include <optional>

#include "terracast/core/context.hpp"
#include "terracast/core/matrix.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads SINEX_TRO 0.01 and 2.00, Bernese TRP, COST-716, SuomiNet, RAiDER CSV or a tidy table, recognised by content.
/// It hands over `station,time,lat,lon,height,ztd` and whichever of `sigma,pressure,temp,undulation` the file has, in
/// degrees, m, mm, hPa and deg C; a long table comes in several pieces. Positions that the file lacks are missing.
/// Single impossible delays become missing, with a notice.
/// @throws InputError if the delays as a whole cannot be in the unit that the format or the header states.
void read_ztd(LineReader& lines, const Context& context, const std::function<void(Table)>& use);

/// Reads `station,lat,lon,height` and optionally `undulation`, or `station,x,y,z` in Earth-centred metres.
[[nodiscard]] Table read_station_positions(LineReader& lines);

/// Gives the rows of each listed station its position. Names match in any letter case, and a nine-character name
/// matches its first four if that is unambiguous.
void apply_positions(Table& observations, const Table& positions);

/// Reads `lat,lon,height` and whichever of `station,time,undulation,pressure,temp,elevation` the file has.
[[nodiscard]] Table read_ztd_points(LineReader& lines);

/// Reads gpt3_5.grd or gpt3_1.grd into one column of 64 numbers per cell. In copies cut to 34 numbers, those of the
/// mapping functions and gradients are missing.
[[nodiscard]] Matrix read_gpt3_grid(LineReader& lines);

}  // namespace terracast
