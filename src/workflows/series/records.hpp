#pragma once

#include "terracast/workflows/series/series.hpp"

namespace terracast::series {

/// Each station on the one step, which by default is the commonest spacing of the first station's rows.
[[nodiscard]] std::vector<Record> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                                             const Context& context);

}  // namespace terracast::series
