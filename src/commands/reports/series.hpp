#pragma once

#include "terracast/core/join.hpp"
#include "terracast/evaluate/rolling.hpp"
#include "terracast/report/page.hpp"

/// The reports of `soil` and `series`, which differ in their units and in the rain.
namespace terracast::report {

struct Readings {
  std::span<const StationRows> stations;  ///< Empty if a saved model stands in for the input.
  std::optional<Duration> step;
  bool is_soil = false;
};

/// @param weather  a forecast of rain, or a table with no rows.
[[nodiscard]] Page series_forecast(const Readings& readings, const Table& weather, const Table& forecast,
                                   const RollingPredictOptions& options, std::optional<double> threshold,
                                   const Context& context);
[[nodiscard]] Page series_evaluation(const Readings& readings, const RollingResults& done,
                                     const RollingEvaluateOptions& options, const Context& context);
/// @param components  from series::decompose().
[[nodiscard]] Page series_decomposition(const Table& components, const std::string& column);

}  // namespace terracast::report
