#pragma once

#include "terracast/core/matrix.hpp"
#include "terracast/core/time.hpp"

namespace terracast::eop {

/// What the zonal tides add to UT1 and to LOD, in s: two columns, with a row for each of `days` from `start`.
/// Reference: IERS Conventions (2010), table 8.1, 62 terms of 5 days to 18.6 years. Its argument is TT; UTC in its
/// place changes UT1 by under 0.5 microseconds, and cancels between removal and restoration.
[[nodiscard]] Matrix zonal_tides(Time start, std::size_t days);

}  // namespace terracast::eop
