#include "terracast/evaluate/scores.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

/// For each site if wanted, then for all: one score for each of the layout's leads, then one for all.
std::vector<Score> score_cells(const Trial& trial, const ScoreLayout& layout, std::size_t sites) {
  const std::size_t width = layout.leads.size() + 1;
  std::vector<Score> scores((sites + 1) * width);
  for (const Prediction& prediction : trial.predictions) {
    const auto lead = static_cast<std::size_t>(std::ranges::find(layout.leads, prediction.lead) - layout.leads.begin());
    const auto add_to = [&](std::size_t site) {
      if (lead < layout.leads.size()) scores[site * width + lead].add(prediction);
      scores[site * width + layout.leads.size()].add(prediction);
    };
    if (layout.by_station) add_to(prediction.site);
    add_to(sites);
  }
  return scores;
}

/// `[window=1460d]`, or nothing.
std::string variant_of(const std::string& method) {
  const std::size_t open = method.find('[');
  return open == std::string::npos ? "" : method.substr(open, method.find(']') + 1 - open);
}

void add_rows(TableBuilder& table, const Trial& trial, const std::vector<Score>& cells,
              const std::vector<Score>* baseline, std::span<const Site> sites, const ScoreLayout& layout) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].count() == 0) continue;
    const std::size_t site = i / (layout.leads.size() + 1);
    const std::size_t lead = i % (layout.leads.size() + 1);
    table.row().text("method", trial.method).text("variable", trial.variable);
    if (layout.by_station) table.text("station", site < sites.size() ? sites[site].station : "all");
    if (!layout.leads.empty()) table.number("lead", lead < layout.leads.size() ? layout.leads[lead] : missing);
    const Score base = baseline == nullptr ? Score{} : (*baseline)[i];
    add_score_cells(table, cells[i], base.mae(), layout);
    if (!layout.with_fit) continue;
    table.number("mape", cells[i].mape(), 4).number("r2", cells[i].r2(), 4);
    table.number("rmse_skill", base.rmse() > 0 ? 1 - cells[i].rmse() / base.rmse() : missing, 3);
  }
}

}  // namespace

void Score::add(const Prediction& prediction) {
  const double error = prediction.value - prediction.observed;
  if (std::isnan(error)) return;
  ++count_;
  sum_ += error;
  absolute_sum_ += std::abs(error);
  squared_sum_ += error * error;
  const double deviation = prediction.observed - observed_mean_;
  observed_mean_ += deviation / static_cast<double>(count_);
  observed_scatter_ += deviation * (prediction.observed - observed_mean_);
  if (prediction.observed != 0) {
    relative_sum_ += std::abs(error / prediction.observed);
    ++nonzero_;
  }
  if (std::isnan(prediction.hi - prediction.lo)) return;
  ++intervals_;
  if (prediction.lo <= prediction.observed && prediction.observed <= prediction.hi) ++covered_;
}

double Score::mae() const { return absolute_sum_ / static_cast<double>(count_); }
double Score::rmse() const { return std::sqrt(squared_sum_ / static_cast<double>(count_)); }
double Score::bias() const { return sum_ / static_cast<double>(count_); }
double Score::r2() const { return observed_scatter_ > 0 ? 1 - squared_sum_ / observed_scatter_ : missing; }
double Score::mape() const { return 100 * relative_sum_ / nonzero_; }
double Score::coverage() const { return covered_ / intervals_; }

Score& Score::operator+=(const Score& other) {
  if (other.count_ == 0) return *this;
  const double gap = other.observed_mean_ - observed_mean_;
  const double share = static_cast<double>(other.count_) / static_cast<double>(count_ + other.count_);
  observed_scatter_ += other.observed_scatter_ + gap * gap * share * static_cast<double>(count_);
  observed_mean_ += gap * share;
  relative_sum_ += other.relative_sum_;
  nonzero_ += other.nonzero_;
  count_ += other.count_;
  sum_ += other.sum_;
  absolute_sum_ += other.absolute_sum_;
  squared_sum_ += other.squared_sum_;
  intervals_ += other.intervals_;
  covered_ += other.covered_;
  return *this;
}

void add_score_cells(TableBuilder& table, const Score& score, double baseline_mae, const ScoreLayout& layout) {
  table.count("n", score.count()).number("mae", layout.scale * score.mae(), 4);
  table.number("rmse", layout.scale * score.rmse(), 4).number("bias", layout.scale * score.bias(), 4);
  table.number("coverage", score.coverage(), 3);
  table.number("skill", baseline_mae > 0 ? 1 - score.mae() / baseline_mae : missing, 3).text("unit", layout.unit);
}

Table score_table(const Evaluation& evaluation, const ScoreLayout& layout) {
  const auto sites = std::span(evaluation.sites).first(layout.by_station ? evaluation.sites.size() : 0);
  std::map<std::pair<std::string, std::string>, std::vector<Score>> scores;
  for (const Trial& trial : evaluation.trials) {
    scores[{trial.method, trial.variable}] = score_cells(trial, layout, sites.size());
  }

  TableBuilder table;
  for (const Trial& trial : evaluation.trials) {
    auto baseline = scores.find({layout.baseline + variant_of(trial.method), trial.variable});
    if (baseline == scores.end()) baseline = scores.find({layout.baseline, trial.variable});
    ScoreLayout own = layout;
    if (layout.unscaled.contains(trial.variable))
      std::tie(own.scale, own.unit) = std::pair(1.0, layout.unscaled.at(trial.variable));
    add_rows(table, trial, scores[{trial.method, trial.variable}],
             baseline == scores.end() ? nullptr : &baseline->second, sites, own);
  }
  Table result = table.finish();
  if (result.rows() == 0) throw InputError("there is nothing to score: no prediction has an observation");
  if (!layout.leads.empty()) result.column("lead").empty_text = "all";
  return result;
}

}  // namespace terracast
