#pragma once

#include "terracast/report/page.hpp"
#include "terracast/workflows/eop/eop.hpp"

namespace terracast::report {

[[nodiscard]] Page eop_forecast(const eop::Orientation& observed, const Table& forecast,
                                const eop::PredictOptions& options);
[[nodiscard]] Page eop_evaluation(const Results& results);

}  // namespace terracast::report
