#pragma once

#include "terracast/report/page.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::report {

/// These ask the predictor for what the result lacks: the values at the stations, or a grid with strain rates.
[[nodiscard]] Page velocity_at_points(velocity::Predictor& predictor, const Table& predicted,
                                      const velocity::PredictOptions& options, const Context& context);
[[nodiscard]] Page velocity_on_grid(velocity::Predictor& predictor, const Gridded& field,
                                    const velocity::PredictOptions& options, const Context& context);

[[nodiscard]] Page velocity_evaluation(const Table& stations, const Results& results,
                                       const velocity::EvaluateOptions& options, const Context& context);

}  // namespace terracast::report
