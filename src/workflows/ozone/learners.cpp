#include "learners.hpp"

#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

MatrixView last_steps(MatrixView windows, int steps) {
  const std::size_t columns = static_cast<std::size_t>(steps) * nine_inputs.size();
  return windows.col_range(windows.cols() - columns, columns);
}

}  // namespace

std::span<const Method> methods() {
  static const std::vector<Method> all{
      {"auto", {Learner::ensemble}},          {"fsop", {Learner::lightgbm, Learner::lstm, Learner::informer}},
      {"lightgbm", {Learner::lightgbm}},      {"lstm", {Learner::lstm}},
      {"informer", {Learner::informer}},      {"climatology", {Learner::climatology}},
      {"persistence", {Learner::persistence}}};
  return all;
}

std::string_view name_of(Learner learner) {
  return std::ranges::find(methods(), std::vector{learner}, &Method::learners)->name;
}

std::vector<double> Member::predict(MatrixView inputs) const {
  if (learner == Learner::persistence) return {std::from_range, inputs.col(0)};
  const bool is_network = learner == Learner::lstm || learner == Learner::informer;
  if (standardizer.columns != (is_network ? nine_inputs.size() : inputs.cols()))
    throw InputError("the model was fitted on other inputs");
  std::vector<double> values = std::visit(
      [&]<class Regressor>(const Regressor& fitted) -> std::vector<double> {
        if constexpr (std::is_same_v<Regressor, SequenceNetwork>) {
          return {std::from_range,
                  fitted.predict(standardizer.apply(last_steps(inputs, fitted.options.window))).values()};
        } else {
          return fitted.predict(standardizer.apply(inputs));
        }
      },
      regressor);
  for (double& value : values) value = mean + deviation * value;
  return values;
}

Member fit_member(const Settings& settings, MatrixView inputs, std::span<const double> observed, std::uint64_t seed) {
  const Learner learner = settings.learner;
  if (learner == Learner::persistence) return {};
  const bool is_network = learner == Learner::lstm || learner == Learner::informer;
  Member member{learner, fit_standardizer(is_network ? last_steps(inputs, 1) : inputs), mean(observed),
                std::sqrt(variance(observed))};
  if (member.standardizer.kept.empty() || member.deviation < 1e-9) return member;  // Nothing varies: the mean.
  std::vector<double> targets;
  for (const double value : observed) targets.push_back((value - member.mean) / member.deviation);
  const Matrix scores = member.standardizer.apply(is_network ? last_steps(inputs, settings.network.window) : inputs);
  if (is_network) {
    SequenceOptions options = settings.network;
    options.seed = seed;
    member.regressor = fit_sequence_network(scores, MatrixView(targets), options);
  } else if (learner == Learner::lightgbm) {
    TreeOptions options = settings.trees;
    options.seed = seed;
    member.regressor = BoostedTrees(scores, targets, options);
  } else if (learner == Learner::ensemble) {
    member.regressor = fit_ensemble(scores, targets, seed);
  } else {
    member.regressor = fit_ridge(scores, targets, {1, 10, 100});
  }
  return member;
}

std::vector<double> predict_fold(const Settings& settings, MatrixView inputs, std::span<const double> observed,
                                 std::size_t fold, std::uint64_t seed) {
  const std::size_t known = fold_start(fold, observed.size());
  return fit_member(settings, inputs.row_range(0, known), observed.first(known), seed)
      .predict(inputs.row_range(known, fold_start(fold + 1, observed.size()) - known));
}

}  // namespace terracast::ozone
