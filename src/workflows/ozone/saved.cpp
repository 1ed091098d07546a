// How a fitted model goes into a file.

#include <ranges>

#include "learner.hpp"
#include "terracast/forecast/interval_calibrator.hpp"
#include "terracast/learn/stored.hpp"
#include "terracast/workflows/ozone/ozone.hpp"

namespace terracast::ozone {

void Member::store(Archive& archive) {
  std::string name(archive.is_loading() ? "" : learner->name);
  archive("learner", name)("standardizer", standardizer)("mean", mean)("deviation", deviation);
  if (archive.is_loading()) {
    auto learners = methods() | std::views::transform(&Method::learners) | std::views::join;
    const auto found = std::ranges::find(learners, name, &Learner::name);
    archive.require(found != learners.end() && ((*found)->fit != nullptr || !has_learnt()));
    learner = *found;
    if (has_learnt()) regressor = learner->blank();
  }
  if (regressor) regressor->store(archive, standardizer.kept.size());
}

void LeadModel::store(Archive& archive) {
  std::vector<double> past(std::from_range, errors.errors.in_order());
  archive("lead", lead)("members", members)("stack", stack)("bias", errors.bias)("scale", errors.scale)("errors", past);
  if (!archive.is_loading()) return;
  for (const double error : past) errors.errors.add(error);
  archive.require(!members.empty() && stack.coefficients.size() == members.size() &&
                  errors.errors.size() >= IntervalCalibrator::fewest_errors && errors.scale > 0);
}

void SavedModel::store(Archive& archive) {
  std::string flags = fields.to_string();
  archive("method", fitted.method)("smooth", fitted.smooth)("rule", rule)("lat", lat)("issue_hour", issue_hour)(
      "air_columns", air_columns);
  archive("weather_fields", flags)("first_day_after_training", training_end)("leads", fitted.leads);
  archive.require(flags.size() == field_count && flags.find_first_not_of("01") == std::string::npos &&
                  issue_hour >= earliest_issue_hour && issue_hour <= 24 && fitted.smooth >= 1 && fitted.smooth <= 30 &&
                  std::abs(lat.value_or(0)) <= 90);
  fields = Fields(flags);
  for (std::size_t i = 0; i < fitted.leads.size(); ++i) archive.require(fitted.leads[i].lead == i + 1);
}

}  // namespace terracast::ozone
