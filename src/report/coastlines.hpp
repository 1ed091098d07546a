#pragma once

#include "terracast/report/plot.hpp"

namespace terracast::report {

/// The coasts in and around a region, in its own longitudes, with about as much detail as a screen shows.
[[nodiscard]] Layer coastlines(const Region& region);

}  // namespace terracast::report
