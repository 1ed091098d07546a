#pragma once

#include "cases.hpp"

namespace terracast::ozone {

/// The state of the errors after the forward folds, in which the model's stack gave `raw` for the cases.
[[nodiscard]] ErrorState errors_after(const LeadModel& model, const Cases& cases, std::span<const double> raw);

}  // namespace terracast::ozone
