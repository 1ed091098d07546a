#pragma once

#include "terracast/core/forecaster.hpp"
#include "terracast/workflows/eop/leap_seconds.hpp"

/// UT1 and LOD are forecast without what is known of them in advance: leap seconds and zonal tides.
namespace terracast::eop {

/// Adds `sign` times that known part to columns of UT1 and LOD, whose first row is at `start`.
void add_known_rotation(Matrix& values, Time start, const LeapSeconds& leap_seconds, double sign);

/// Where LOD is missing, estimates it from the UT1 of that day and the two before.
void complete_lod(Matrix& values);

/// For a history of UT1, LOD and any contributions. `of_ut1` does not see LOD, which is the rate of its forecast.
[[nodiscard]] std::unique_ptr<Forecaster> with_lod(std::unique_ptr<Forecaster> of_ut1);

}  // namespace terracast::eop
