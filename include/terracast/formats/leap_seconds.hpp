#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads the IERS's Leap_Second.dat into `time` and `tai_utc` (s), which holds from that time on.
[[nodiscard]] Table read_leap_seconds(LineReader& lines);

}  // namespace terracast
