#include "terracast/evaluate/scores.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

/// One score for each of the layout's leads, then one for all.
std::vector<Score> score_by_lead(const Trial& trial, const std::vector<int>& leads) {
  std::vector<Score> scores(leads.size() + 1);
  for (const Prediction& prediction : trial.predictions) {
    const auto lead = std::ranges::find(leads, prediction.lead);
    if (lead != leads.end()) scores[static_cast<std::size_t>(lead - leads.begin())].add(prediction);
    scores.back().add(prediction);
  }
  return scores;
}

/// `[window=1460d]`, or nothing.
std::string variant_of(const std::string& method) {
  const std::size_t open = method.find('[');
  return open == std::string::npos ? "" : method.substr(open, method.find(']') + 1 - open);
}

}  // namespace

void Score::add(const Prediction& prediction) {
  const double error = prediction.value - prediction.observed;
  if (std::isnan(error)) return;
  ++count_;
  sum_ += error;
  absolute_sum_ += std::abs(error);
  squared_sum_ += error * error;
  if (std::isnan(prediction.hi - prediction.lo)) return;
  ++intervals_;
  if (prediction.lo <= prediction.observed && prediction.observed <= prediction.hi) ++covered_;
}

double Score::mae() const { return absolute_sum_ / static_cast<double>(count_); }
double Score::rmse() const { return std::sqrt(squared_sum_ / static_cast<double>(count_)); }
double Score::bias() const { return sum_ / static_cast<double>(count_); }
double Score::coverage() const { return covered_ / intervals_; }

Table score_table(const Evaluation& evaluation, const ScoreLayout& layout) {
  std::map<std::pair<std::string, std::string>, std::vector<Score>> scores;
  for (const Trial& trial : evaluation.trials)
    scores[{trial.method, trial.variable}] = score_by_lead(trial, layout.leads);

  TableBuilder table;
  for (const Trial& trial : evaluation.trials) {
    auto baseline = scores.find({layout.baseline + variant_of(trial.method), trial.variable});
    if (baseline == scores.end()) baseline = scores.find({layout.baseline, trial.variable});
    for (std::size_t i = 0; i <= layout.leads.size(); ++i) {
      const Score& score = scores[{trial.method, trial.variable}][i];
      if (score.count() == 0) continue;
      const double baseline_mae = baseline == scores.end() ? missing : baseline->second[i].mae();
      table.row().text("method", trial.method).text("variable", trial.variable);
      if (!layout.leads.empty()) table.number("lead", i < layout.leads.size() ? layout.leads[i] : missing);
      table.count("n", score.count()).number("mae", layout.scale * score.mae(), 4);
      table.number("rmse", layout.scale * score.rmse(), 4).number("bias", layout.scale * score.bias(), 4);
      table.number("coverage", score.coverage(), 3);
      table.number("skill", baseline_mae > 0 ? 1 - score.mae() / baseline_mae : missing, 3).text("unit", layout.unit);
    }
  }
  Table result = table.finish();
  if (result.rows() == 0) throw InputError("there is nothing to score: no prediction has an observation");
  if (!layout.leads.empty()) result.column("lead").empty_text = "all";
  return result;
}

}  // namespace terracast
