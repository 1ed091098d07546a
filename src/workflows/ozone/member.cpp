#include "member.hpp"

#include "terracast/core/error.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

std::vector<double> scores_of(std::vector<double> ozone, const Member& member) {
  for (double& value : ozone) value = (value - member.mean) / member.deviation;
  return ozone;
}

}  // namespace

Member fit_member(const Learner& learner, const Settings& settings, const Cases& cases, MatrixView inputs) {
  if (learner.fit == nullptr) return {&learner};
  const std::vector<double> observed = cases.observed();
  const std::size_t width = inputs.cols() / learner.steps;
  Member member{&learner, fit_standardizer(inputs.col_range(inputs.cols() - width, width)), mean(observed),
                std::sqrt(variance(observed))};
  if (member.has_learnt())
    member.regressor = learner.fit(member.standardizer.apply(inputs), scores_of(observed, member), settings);
  return member;
}

std::vector<double> predict_with(const Member& member, const Cases& cases, MatrixView inputs, int threads) {
  if (member.learner->fit == nullptr) return {std::from_range, inputs.col(0)};
  const std::size_t columns = member.standardizer.columns * member.learner->steps;
  if (member.standardizer.columns > inputs.cols() / member.learner->steps)
    throw InputError("the model was fitted on other inputs");
  std::vector<double> values(inputs.rows());
  if (member.has_learnt()) {
    values = member.regressor->predict(member.standardizer.apply(inputs.col_range(0, columns)),
                                       {scores_of(cases.observed(), member), cases.outcomes_known()}, threads);
  }
  for (double& value : values) value = member.mean + member.deviation * value;
  return values;
}

std::vector<double> predict_fold(const Learner& learner, const Settings& settings, const Cases& cases,
                                 MatrixView inputs, std::size_t fold) {
  const std::size_t folds = fold_count(learner);
  const auto start = [&](std::size_t of) { return inputs.rows() * (folds + of) / (2 * folds); };
  const std::size_t first = start(fold);
  const std::size_t end = start(fold + 1);
  return predict_with(fit_member(learner, settings, cases.part(0, first), inputs.row_range(0, first)),
                      cases.part(first, end), inputs.row_range(first, end - first), settings.threads);
}

}  // namespace terracast::ozone
