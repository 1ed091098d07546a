#pragma once

#include "terracast/workflows/soil/soil.hpp"

namespace terracast::soil {

inline constexpr Range moisture_range{0, 1, true};

/// Each station on the one step: its depths, shallowest first, then `precip` and `temp`.
[[nodiscard]] std::vector<StationSeries> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                                                    const Context& context);

/// Root-zone storage in mm. Each probe stands for the soil out to midway between it and its neighbours.
/// @param root_depth  cm; by default that of the deepest probe.
[[nodiscard]] StationSeries::Total storage_of(const StationSeries& record, std::optional<double> root_depth);

/// Lets the observed rain stand in for a perfect forecast.
void use_observed_rain(StationSeries& record);

/// Gives each cutoff the newest forecast of rain and irrigation issued by then. Cutoffs before the first forecast,
/// which teach the model but are never scored, get the observed rain for as far ahead as that forecast reaches.
/// @param cutoff  the last observed time, which a forecast without `issued` belongs to.
/// @returns how many of the steps after `cutoff` the forecast covers, up to `steps`.
std::size_t use_forecast_rain(StationSeries& record, const Table& weather, Time cutoff, std::size_t steps);

/// Tells how many steps screen() finds, by station and problem.
void report_problems(std::span<const StationSeries> records, std::optional<Time> until, const Context& context);

}  // namespace terracast::soil
