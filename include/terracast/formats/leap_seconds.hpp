#pragma once

#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

namespace terracast {

/// Reads the IERS's Leap_Second.dat or the USNO's tai-utc.dat into `time,tai_utc,drift,expires`. From `time` on,
/// TAI-UTC is `tai_utc` (s) and grows by `drift` (s a day, 0 since 1972). `expires` is empty if the file does not say.
[[nodiscard]] Table read_leap_seconds(LineReader& lines);

[[nodiscard]] bool holds_leap_seconds(const LineReader& lines);

}  // namespace terracast
