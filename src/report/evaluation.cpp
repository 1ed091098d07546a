#include "terracast/report/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "terracast/core/text.hpp"
#include "terracast/evaluate/scores.hpp"

namespace terracast::report {
namespace {

bool is_scored(const Prediction& p) { return !std::isnan(p.value - p.observed); }

std::map<int, Score> scores_by_lead(const Trial& trial) {
  std::map<int, Score> scores;
  for (const Prediction& p : trial.predictions | std::views::filter(is_scored)) scores[p.lead].add(p);
  return scores;
}

/// How leads are shown: in days or hours, or as steps where those are uneven, as months are.
struct LeadAxis {
  std::string unit = "steps";
  double per_lead = 1;

  explicit LeadAxis(const Trial& trial) {
    const Prediction& first = trial.predictions.front();
    if (first.lead == 0) return;
    const Duration step = (first.time - first.cutoff) / first.lead;
    if (step >= 28 * one_day) return;
    const bool in_days = step * std::ranges::max(trial.predictions, {}, &Prediction::lead).lead > 2 * one_day;
    unit = in_days || step >= one_day ? "days" : "hours";
    per_lead = static_cast<double>(step.count()) / (unit == "days" ? 86'400 : 3600);
  }

  [[nodiscard]] Axis axis() const { return {.label = with_unit("Lead", unit), .from_zero = true}; }
};

std::string lead_text(const Trial& trial) {
  const Prediction& first = std::ranges::min(trial.predictions, {}, &Prediction::lead);
  if (first.lead == 0) return "";
  const Duration ahead = first.time - first.cutoff;
  const bool is_even = ahead / first.lead < 28 * one_day;
  return fmt::format(", {} ahead",
                     is_even ? format_duration(ahead) : count_of(static_cast<std::size_t>(first.lead), "step"));
}

Layer lead_line(const Trial& trial, const std::function<double(int, const Score&)>& measure) {
  const LeadAxis axis(trial);
  Layer layer{.name = trial.method};
  for (const auto& [lead, score] : scores_by_lead(trial)) {
    layer.x.push_back(lead * axis.per_lead);
    layer.y.push_back(measure(lead, score));
  }
  if (layer.x.size() <= 16) layer.mark = Mark::line_and_points;
  return layer;
}

/// The baseline with the same brackets, as in the scores, or else the plain one.
const Trial* baseline_of(const Trial& trial, std::span<const Trial* const> trials, const std::string& baseline) {
  const Trial* found = nullptr;
  for (const Trial* other : trials) {
    if (family_of(other->method) != baseline || looks_ahead(other->method)) continue;
    if (found == nullptr || trial.method.contains(other->method.substr(baseline.size()))) found = other;
  }
  return found;
}

Plot error_bars(const std::string& variable, std::span<const Trial* const> trials, const Unit& unit) {
  Plot plot{.title = variable + lead_text(*trials.front()), .x = {with_unit("Mean absolute error", unit.name)}};
  for (const Trial* trial : trials)
    add_bar(plot, trial->method, unit.scale * scores_by_lead(*trial).begin()->second.mae());
  return plot;
}

Plot series_at(std::uint32_t site, const std::string& variable, const Study& study) {
  const Unit unit = study.unit_of(variable);
  const std::string& station = study.evaluation->sites[site].station;
  const auto trials = study.trials_of(variable);
  Plot plot =
      time_plot(fmt::format("{}{}{}{}", station, station.empty() ? "" : ": ", variable, lead_text(*trials.front())),
                with_unit(variable, unit.name));
  plot.view = station;
  Layer observed;
  for (const Trial* trial : trials) {
    const int lead = shortest_lead(*trial);
    std::vector rows(std::from_range, trial->predictions | std::views::filter([&](const Prediction& p) {
                                        return p.site == site && p.lead == lead;
                                      }));
    if (rows.empty()) continue;
    std::ranges::stable_sort(rows, {}, &Prediction::time);
    const Times times(std::from_range, rows | std::views::transform(&Prediction::time));
    const auto cells = [&](double Prediction::* member) {
      return scaled(Numbers(std::from_range, rows | std::views::transform(member)), unit.scale);
    };
    if (plot.layers.empty()) {
      observed = observed_line(times, cells(&Prediction::observed));
      plot.layers.push_back(
          time_line(trial->method, times, cells(&Prediction::value), cells(&Prediction::lo), cells(&Prediction::hi)));
    } else {
      plot.layers.insert(plot.layers.begin(), time_line(trial->method, times, cells(&Prediction::value)));
    }
  }
  if (!plot.layers.empty()) plot.layers.push_back(std::move(observed));
  return plot;
}

}  // namespace

std::vector<std::string> Study::variables() const {
  Texts names;
  for (const Trial& trial : evaluation->trials) {
    if (std::ranges::any_of(trial.predictions, is_scored)) names.push_back(trial.variable);
  }
  return names.levels();
}

std::vector<const Trial*> Study::trials_of(const std::string& variable) const {
  std::vector<const Trial*> trials;
  for (const Trial& trial : evaluation->trials) {
    if (trial.variable == variable && std::ranges::any_of(trial.predictions, is_scored)) trials.push_back(&trial);
  }
  return trials;
}

int shortest_lead(const Trial& trial) { return std::ranges::min(trial.predictions, {}, &Prediction::lead).lead; }

std::string views_note(std::size_t stations) {
  return stations > most_views ? fmt::format(" Thinned to {} of the {} stations.", most_views, stations) : "";
}

Figure errors_by_lead(const Study& study) {
  Figure figure{"Error by method", "Mean absolute error; lower is better."};
  for (const std::string& variable : study.variables()) {
    const auto trials = study.trials_of(variable);
    const Unit unit = study.unit_of(variable);
    if (scores_by_lead(*trials.front()).size() == 1) {
      figure.plots.push_back(error_bars(variable, trials, unit));
      continue;
    }
    figure.title = "Error by lead and method";
    Plot& plot =
        figure.plots.emplace_back(variable, LeadAxis(*trials.front()).axis(),
                                  Axis{.label = with_unit("Mean absolute error", unit.name), .from_zero = true});
    for (const Trial* trial : trials) {
      plot.layers.push_back(lead_line(*trial, [&](int, const Score& score) { return unit.scale * score.mae(); }));
    }
  }
  return figure;
}

Figure gain_by_lead(const Study& study) {
  Figure figure{
      "Skill by lead: gain over the baseline",
      fmt::format("How much lower the mean absolute error is than that of {}; higher is better.", study.baseline)};
  for (const std::string& variable : study.variables()) {
    const auto trials = study.trials_of(variable);
    Plot plot{.title = variable,
              .x = LeadAxis(*trials.front()).axis(),
              .y = {.label = fmt::format("Gain over {} (%)", study.baseline), .from_zero = true},
              .guides = {{0}}};
    for (const Trial* trial : trials) {
      const Trial* baseline = baseline_of(*trial, trials, study.baseline);
      if (baseline == nullptr || baseline == trial) continue;
      std::map<int, Score> to_beat = scores_by_lead(*baseline);
      if (to_beat.size() < 2) continue;
      plot.layers.push_back(lead_line(
          *trial, [&](int lead, const Score& score) { return 100 * (1 - score.mae() / to_beat[lead].mae()); }));
    }
    if (!plot.layers.empty()) figure.plots.push_back(std::move(plot));
  }
  return figure;
}

Figure causal_beside_look_ahead(const Study& study) {
  Figure figure{"Causal beside look-ahead",
                "The same method with only what was known at the time, and as published. The gap is what looking ahead "
                "is worth; no user can have it."};
  for (const std::string& variable : study.variables()) {
    const auto trials = study.trials_of(variable);
    std::vector<const Trial*> pairs;
    for (const Trial* trial : trials) {
      const auto is_twin = [&](const Trial* t) {
        return looks_ahead(t->method) && family_of(t->method) == family_of(trial->method);
      };
      if (std::ranges::any_of(trials, is_twin)) pairs.push_back(trial);
    }
    if (!pairs.empty()) figure.plots.push_back(error_bars(variable, pairs, study.unit_of(variable)));
  }
  return figure;
}

Figure series_against_methods(const Study& study, std::span<const std::uint32_t> sites) {
  Figure figure{.title = "Observed against each method", .wide = true};
  figure.caption = fmt::format("The band is the interval of {}. Drag to zoom; click a name to hide it.{}",
                               study.evaluation->trials.front().method, views_note(sites.size()));
  for (const std::uint32_t site : sites | std::views::take(most_views)) {
    for (const std::string& variable : study.variables()) {
      if (Plot plot = series_at(site, variable, study); !plot.layers.empty()) figure.plots.push_back(std::move(plot));
    }
  }
  return figure;
}

Figure error_histograms(const Study& study) {
  Figure figure{"Residuals", "Narrow and centred on zero is best."};
  for (const std::string& variable : study.variables()) {
    const Unit unit = study.unit_of(variable);
    const auto trials = study.trials_of(variable);
    std::vector<Layer> samples;
    for (const Trial* trial : trials) {
      const int lead = shortest_lead(*trial);
      samples.push_back({.name = trial->method});
      for (const Prediction& p : trial->predictions) {
        if (p.lead == lead) samples.back().x.push_back(unit.scale * (p.value - p.observed));
      }
    }
    figure.plots.push_back(histogram(variable + lead_text(*trials.front()),
                                     with_unit("Predicted minus observed", unit.name), std::move(samples)));
  }
  return figure;
}

}  // namespace terracast::report
