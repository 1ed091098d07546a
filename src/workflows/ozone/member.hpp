#pragma once

#include "cases.hpp"
#include "learner.hpp"

/// Fitting one learner, and predicting with it.
namespace terracast::ozone {

/// @param inputs  those of the cases.
[[nodiscard]] Member fit_member(const Learner& learner, const Settings& settings, const Cases& cases,
                                MatrixView inputs);

/// In ug/m3. @throws InputError if the member was fitted on more inputs than these.
[[nodiscard]] std::vector<double> predict_with(const Member& member, const Cases& cases, MatrixView inputs,
                                               int threads);

/// The forward folds predict the second half of the cases: in two quarters, each from a fit to all before it, or in one
/// go if the learner adapts.
[[nodiscard]] inline std::size_t fold_count(const Learner& learner) { return learner.adapts ? 1 : 2; }
[[nodiscard]] inline std::size_t first_predicted(const Cases& cases) { return cases.cutoffs.size() / 2; }
[[nodiscard]] std::vector<double> predict_fold(const Learner& learner, const Settings& settings, const Cases& cases,
                                               MatrixView inputs, std::size_t fold);

}  // namespace terracast::ozone
