#pragma once

#include "terracast/workflows/ozone/observations.hpp"

/// Checks that the ozone is what it is said to be.
namespace terracast::ozone {

/// Removes the file's `aqi`, once that has served. @throws InputError if a daily `O3` looks like a 24-hour mean.
void check_is_maximum(AirFile& file);

/// Gives a notice of runs of equal values.
void report_stuck(const Observations& observations, const Context& context);

}  // namespace terracast::ozone
