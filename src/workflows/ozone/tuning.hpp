#pragma once

#include "member.hpp"

namespace terracast::ozone {

/// Searches each learner's settings for the least error on the forward folds. One without a search space, and all with
/// no budget, keep their fixed settings.
[[nodiscard]] std::vector<Settings> tune(std::span<const Learner* const> learners, const Cases& cases,
                                         const FitOptions& options, const Context& context);

}  // namespace terracast::ozone
