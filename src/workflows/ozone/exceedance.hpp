#pragma once

#include "terracast/workflows/ozone/ozone.hpp"

namespace terracast::ozone {

/// Adds `exceedances,hit_rate,false_alarm_ratio,csi,brier_skill` to each row of the scores. A day has a warning if its
/// probability reaches `warn_at` or, without that, if its forecast exceeds the limit.
void add_exceedance_scores(Evaluated& evaluated, std::optional<double> warn_at);

}  // namespace terracast::ozone
