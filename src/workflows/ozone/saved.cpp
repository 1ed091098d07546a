// How a fitted model goes into a file.
#include "inputs.hpp"
#include "learners.hpp"
#include "terracast/learn/stored.hpp"
#include "terracast/workflows/ozone/ozone.hpp"

namespace terracast::ozone {
namespace {

/// Saves the alternative that the variant holds, or loads the one that the archive has.
template <class Alternative, class Variant>
void store_if_held(Archive& archive, std::string_view name, Variant& variant) {
  std::optional<Alternative> held;
  if (!archive.is_loading() && std::holds_alternative<Alternative>(variant)) held = std::get<Alternative>(variant);
  archive(name, held);
  if (held) variant = std::move(*held);
}

bool takes(const Ridge& ridge, std::size_t inputs) { return ridge.coefficients.size() == inputs; }
bool takes(const BoostedTrees& trees, std::size_t inputs) { return trees.gains().size() == inputs; }
bool takes(const Ensemble& ensemble, std::size_t inputs) {
  return takes(ensemble.ridge, inputs) && takes(ensemble.trees, inputs) && ensemble.stretch.size() == inputs &&
         ensemble.sites.rows() == inputs;
}
bool takes(const SequenceNetwork& network, std::size_t inputs) {
  return std::cmp_equal(network.inputs, inputs) && network.outputs == 1 &&
         std::cmp_less_equal(network.options.window, longest_window);
}

}  // namespace

void Ensemble::store(Archive& archive) {
  archive("ridge", ridge)("trees", trees)("stretch", stretch)("sites", sites)("weights", weights);
  archive.require(sites.cols() == weights.size());
}

void Member::store(Archive& archive) {
  std::string name(name_of(learner));
  archive("learner", name)("standardizer", standardizer)("mean", mean)("deviation", deviation);
  const auto method = std::ranges::find(methods(), name, &Method::name);
  archive.require(method != methods().end());
  learner = method->learners.front();
  store_if_held<Ridge>(archive, "ridge", regressor);
  store_if_held<BoostedTrees>(archive, "trees", regressor);
  store_if_held<SequenceNetwork>(archive, "network", regressor);
  store_if_held<Ensemble>(archive, "ensemble", regressor);
  const auto* ridge = std::get_if<Ridge>(&regressor);
  if (ridge != nullptr && ridge->coefficients.empty()) return;  // It predicts the mean.
  const bool is_network = learner == Learner::lstm || learner == Learner::informer;
  archive.require(is_network == std::holds_alternative<SequenceNetwork>(regressor) &&
                  std::visit([&](const auto& fitted) { return takes(fitted, standardizer.kept.size()); }, regressor));
}

void LeadModel::store(Archive& archive) {
  std::vector<double> past(std::from_range, errors.errors.in_order());
  archive("lead", lead)("members", members)("stack", stack)("bias", errors.bias)("scale", errors.scale)("errors", past);
  if (!archive.is_loading()) return;
  for (const double error : past) errors.errors.add(error);
  archive.require(!members.empty() && takes(stack, members.size()) && errors.errors.size() > 0 && errors.scale > 0);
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
