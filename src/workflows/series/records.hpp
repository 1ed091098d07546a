#pragma once

#include "terracast/workflows/series/series.hpp"

namespace terracast::series {

/// Each station on the one step, which by default is the commonest spacing of the first station's rows. With a model,
/// they continue its stations.
[[nodiscard]] std::vector<StationSeries> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                                                    const Context& context, const RollingModel* model = nullptr);

/// Enough decimals for six digits of the smallest typical change from step to step.
[[nodiscard]] int decimals_for(std::span<const StationSeries> records);

}  // namespace terracast::series
