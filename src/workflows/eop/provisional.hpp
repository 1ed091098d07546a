#pragma once

#include "terracast/evaluate/origins.hpp"
#include "terracast/workflows/eop/orientation.hpp"

namespace terracast::eop {

/// Past errors come from settled values, but a rapid series ends with provisional ones, which are noisier. They show in
/// the pole's stated error, when that is over twice the one of the days before. This adds their effect to the interval.
/// @param pole  up to the cutoff.
void allow_for_provisional_values(Forecast& forecast, Group group, SeriesView pole, bool used_first_days, double level);

}  // namespace terracast::eop
