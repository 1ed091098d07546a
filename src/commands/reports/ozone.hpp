#pragma once

#include "terracast/report/page.hpp"
#include "terracast/workflows/ozone/ozone.hpp"

namespace terracast::report {

[[nodiscard]] Page ozone_forecast(const ozone::Observations& observations, std::string_view rule,
                                  const ozone::Predicted& predicted, const ozone::PredictOptions& options);

/// If none of the paper's methods ran, this ranks the inputs and groups the stations on the training days.
[[nodiscard]] Page ozone_evaluation(const ozone::Observations& observations, std::string_view rule,
                                    const ozone::Outlook& outlook, const ozone::Evaluated& evaluated,
                                    const ozone::EvaluateOptions& options, const Context& context);

/// The ranking of the inputs and the tree of the stations.
[[nodiscard]] Figure ozone_diagnostics(ozone::Diagnostics diagnostics);

}  // namespace terracast::report
