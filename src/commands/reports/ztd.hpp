#pragma once

#include "terracast/report/page.hpp"
#include "terracast/workflows/ztd/ztd.hpp"

namespace terracast::report {

/// The names and positions alone, for reports that are made after the records are used up.
[[nodiscard]] std::vector<Site> sites_of(std::span<const ztd::Record> records);

[[nodiscard]] Page ztd_at_points(std::span<const Site> network, const Table& predicted,
                                 const ztd::PredictOptions& options);
[[nodiscard]] Page ztd_on_grid(std::span<const Site> network, const Gridded& field, const ztd::PredictOptions& options);
[[nodiscard]] Page ztd_ahead(std::span<const ztd::Record> records, const Table& forecast,
                             const ztd::PredictOptions& options);
/// @param network  in the order of the results' sites.
[[nodiscard]] Page ztd_evaluation(std::span<const Site> network, const Results& results,
                                  const ztd::EvaluateOptions& options);

}  // namespace terracast::report
