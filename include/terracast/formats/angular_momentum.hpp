#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads effective angular momentum from GFZ's ESMGFZ files or a tidy table, at the file's own step.
/// @returns `time` and dimensionless columns named as `aam_mass1`: the fluid (`aam`, `oam`, `ham` or `slam`), `mass` or
///          `motion`, and the axis. A native file's fluid comes from its name, or else from its header.
[[nodiscard]] Table read_angular_momentum(LineReader& lines);

/// False for a table that has the pole too.
[[nodiscard]] bool holds_angular_momentum(const LineReader& lines);

}  // namespace terracast
