#pragma once

#include "inputs.hpp"

namespace terracast::ozone {

/// A learner and its settings. The defaults are the fixed settings, which `--tune 0` keeps.
struct Settings {
  Learner learner = Learner::persistence;
  TreeOptions trees{.row_share = 0.8, .column_share = 0.8};
  SequenceOptions network = learner == Learner::informer ? default_informer : default_lstm;
};

[[nodiscard]] std::string_view name_of(Learner learner);

[[nodiscard]] Member fit_member(const Settings& settings, MatrixView inputs, std::span<const double> observed,
                                std::uint64_t seed);

[[nodiscard]] Ensemble fit_ensemble(MatrixView inputs, std::span<const double> targets, std::uint64_t seed);

/// Fold 0 fits on the first half of the cases and predicts the next quarter; fold 1 fits on both and predicts the rest.
inline constexpr std::size_t forward_folds = 2;
[[nodiscard]] constexpr std::size_t fold_start(std::size_t fold, std::size_t cases) { return cases * (2 + fold) / 4; }
[[nodiscard]] std::vector<double> predict_fold(const Settings& settings, MatrixView inputs,
                                               std::span<const double> observed, std::size_t fold, std::uint64_t seed);

/// Searches the settings of each of LightGBM, the LSTM and the Informer among `learners`, for the least error on the
/// forward folds. Other learners, and all with no budget, get their fixed settings.
[[nodiscard]] std::vector<Settings> tune(std::span<const Learner> learners, const Cases& cases,
                                         const FitOptions& options, const Context& context);

}  // namespace terracast::ozone
