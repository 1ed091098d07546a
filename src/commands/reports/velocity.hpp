#pragma once

#include "terracast/report/page.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::report {

/// These fit the field again for what the result lacks: the values at the stations, or a grid with strain rates.
[[nodiscard]] Page velocity_at_points(const Table& stations, const Table& predicted,
                                      const velocity::PredictOptions& options, const Context& context);
[[nodiscard]] Page velocity_on_grid(const Table& stations, const Gridded& field,
                                    const velocity::PredictOptions& options, const Context& context);

[[nodiscard]] Page velocity_evaluation(const Table& stations, const Results& results,
                                       const velocity::EvaluateOptions& options, const Context& context);

}  // namespace terracast::report
