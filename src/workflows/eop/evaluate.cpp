#include <algorithm>
#include <cmath>

#include "group_forecast.hpp"
#include "occasions.hpp"
#include "plan.hpp"
#include "terracast/core/error.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

constexpr std::size_t look_ahead_days = 6;  // The length of GFZ's forecasts.

Duration horizon_of(const EvaluateOptions& options, bool has_vintages) {
  if (options.horizon) return *options.horizon;
  if (options.leads.empty()) return (has_vintages ? longest_horizon : 90) * one_day;
  return whole_days(std::ranges::max(options.leads), "--leads", longest_horizon) * one_day;
}

std::vector<int> score_leads(const EvaluateOptions& options, int horizon) {
  std::vector<int> leads;
  for (const Duration lead : options.leads) leads.push_back(static_cast<int>(whole_days(lead, "--leads", horizon)));
  if (!leads.empty()) return leads;
  leads = {1, 5, 10, 15, 20, 30, 60, 90, 180};
  std::erase_if(leads, [horizon](int lead) { return lead >= horizon; });
  leads.push_back(horizon);
  return leads;
}

/// Bulletin A's own forecasts, as far as they go. The intervals take its stated errors as normal standard errors.
std::vector<Forecast> as_issued(Group group, std::span<const Occasion> issues, const Run& run) {
  std::vector<Forecast> forecasts;
  const double critical = normal_critical(run.level);
  for (const Occasion& issue : issues) {
    if (issue.predicted == nullptr || !issue.predicted->has(group)) continue;
    const SeriesView rows = (*issue.predicted)[group];
    if (group == Group::pole && rows.size() < run.steps) {
      throw InputError("the issue of {} predicts only {}d; set --horizon, or check that the file is whole",
                       format_time(issue.cutoff), rows.size());
    }
    Forecast& forecast = forecasts.emplace_back(issue.cutoff, Matrix(run.steps, 2), Matrix(run.steps, 2));
    for (std::size_t col = 0; col < 2; ++col) {
      Time time = issue.cutoff;
      for (std::size_t row = 0; row < run.steps; ++row) {
        forecast.value(row, col) = rows.at(time += one_day, col);
        forecast.half_width(row, col) = critical * rows.at(time, col + 2);
      }
    }
  }
  return forecasts;
}

/// Runs the methods on every occasion, a group at a time.
class Trials {
 public:
  Trials(const Inputs& inputs, const Orientation& truth, std::span<const Occasion> occasions,
         const EvaluateOptions& options, const Run& run, const Context& context)
      : inputs_(&inputs), truth_(&truth), occasions_(occasions), options_(&options), context_(&context), run_(run) {
    const SeriesView first_history = inputs.observed[Group::pole].view().until(occasions.front().cutoff);
    for (const Duration window : options.windows)
      variants_.push_back(make_settings(window, options.choices, first_history, context));
    if (variants_.empty()) variants_.push_back(make_settings(std::nullopt, options.choices, first_history, context));
    occasions_ = occasions.first(context.part.end(occasions.size())).subspan(context.part.first(occasions.size()));
  }

  [[nodiscard]] Evaluation of(Group group) const {
    if (!truth_->has(group)) throw TooLittleHistory("the series to score against lacks it");
    const std::vector<Forecast> bulletin = as_issued(group, occasions_, run_);
    const GroupForecast problem(group, *inputs_, occasions_);
    const bool transforms = options_->as_published && inputs_->angular_momentum.names.empty();
    Evaluation evaluation;
    for (const Method* method :
         methods_to_evaluate(methods(), options_->methods, baseline, transforms, &Method::transform)) {
      if (method->of(group) == nullptr) continue;
      for (const MethodSettings& settings : variants_) {
        std::string label(method->name);
        if (variants_.size() > 1) label += fmt::format("[window={}d]", settings.window);
        if (variants_.size() > 1 && settings.window < method->shortest_window) {
          if (group == Group::pole)
            context_->notice("skipped {}: the method needs at least {}d", label, method->shortest_window);
          continue;
        }
        add_method(evaluation, group, problem, *method, settings, label);
        if (options_->as_published && method->transform != nullptr)
          add_transformed(evaluation, *method, settings, label);
      }
    }
    evaluation.add("bulletin-a", bulletin, (*truth_)[group]);
    for (Trial& trial : evaluation.trials)
      std::erase_if(trial.predictions, [](const Prediction& p) { return std::isnan(p.value); });
    return evaluation;
  }

 private:
  void add_method(Evaluation& evaluation, Group group, const GroupForecast& problem, const Method& method,
                  const MethodSettings& settings, const std::string& label) const {
    const auto add = [&](const std::string& name, const Run& run) {
      evaluation.add(name, from_cutoffs(problem.by(method, run)), (*truth_)[group]);
    };
    Run run = run_;
    run.settings = settings;
    add(label, run);
    if (run.first_days && problem.has_first_days(method)) {
      context_->notice(
          "{0} starts UT1 from the first days of each issue's own predictions, and {0}[first_days=off] does not",
          label);
      run.first_days = false;
      add(label + "[first_days=off]", run);
    }
    if (options_->as_published && problem.has_fluids(method)) {
      context_->notice(
          "{} (look-ahead) sees {} days of angular momentum after each cutoff; for {} it is a bound, no forecast",
          label, look_ahead_days, name_of(group));
      run.fluid_days = look_ahead_days;
      add(label + " (look-ahead)", run);
    }
  }

  void add_transformed(Evaluation& evaluation, const Method& method, const MethodSettings& settings,
                       const std::string& label) const {
    if (occasions_.front().as_issued != nullptr)
      throw InputError("--as-published does not apply to {} with --vintages", method.name);
    BacktestPlan plan{.origins = {},
                      .steps = run_.steps,
                      .level = run_.level,
                      .calibration = method.calibration_for(Group::pole, settings),
                      .threads = run_.threads};
    for (const Occasion& occasion : occasions_) plan.origins.push_back({occasion.cutoff});
    const Series transformed = method.transform(position(inputs_->observed[Group::pole]));
    evaluation.add(label + " (look-ahead)", backtest(*method.make(settings, method.on_transformed), transformed, plan),
                   transformed);
    context_->notice(
        "{} (look-ahead) sees days after each cutoff and is scored against the denoised series; it is no forecast",
        label);
  }

  /// Counts the leads from each occasion's cutoff, also for a group whose observations end earlier.
  [[nodiscard]] std::vector<Forecast> from_cutoffs(std::vector<Forecast> forecasts) const {
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      Forecast& f = forecasts[i];
      const auto lag = static_cast<std::size_t>((occasions_[i].cutoff - f.cutoff) / one_day);
      f = {occasions_[i].cutoff, Matrix(f.value.view().row_range(lag, run_.steps)),
           Matrix(f.half_width.view().row_range(lag, run_.steps))};
    }
    return forecasts;
  }

  const Inputs* inputs_;
  const Orientation* truth_;
  std::span<const Occasion> occasions_;
  const EvaluateOptions* options_;
  const Context* context_;
  Run run_;
  std::vector<MethodSettings> variants_;
};

void set_units(Table& scores) {
  const Texts& variable = scores.texts("variable");
  Texts units;
  for (std::size_t row = 0; row < scores.rows(); ++row)
    units.push_back(std::ranges::contains(columns_of(Group::ut1), variable[row]) ? "ms" : "mas");
  scores.column("unit").cells = std::move(units);
}

}  // namespace

Results evaluate(const Inputs& inputs, const Orientation& truth, std::span<const Vintage> vintages,
                 const EvaluateOptions& options, const Context& context) {
  check_options(options);
  const Duration horizon = horizon_of(options, !vintages.empty());
  const Run run{.steps = whole_days(horizon, "--horizon", longest_horizon),
                .level = options.level,
                .first_days = !options.choices.no_first_days,
                .threads = context.threads};
  const ScoreLayout layout{std::string(baseline), score_leads(options, static_cast<int>(run.steps)), 1000, "mas"};
  if (options.as_published && !vintages.empty() && inputs.angular_momentum.names.empty())
    throw InputError("--as-published does not apply with --vintages, unless --eam is given");

  const std::vector<Occasion> occasions = occasions_to_evaluate(inputs, vintages, options, horizon, context);
  if (context.part.first(occasions.size()) == context.part.end(occasions.size())) return {};
  const Trials trials(inputs, truth, occasions, options, run, context);
  Evaluation evaluation;
  for_each_group(options.choices, options.methods, inputs.observed, context, [&](Group group) {
    std::ranges::move(trials.of(group).trials, std::back_inserter(evaluation.trials));
  });
  if (options.test) keep_period(evaluation, *options.test);
  const auto is_scored = [](const Trial& trial) {
    return std::ranges::any_of(trial.predictions, [](const Prediction& p) { return !std::isnan(p.observed); });
  };
  if (context.part.count > 1 && std::ranges::none_of(evaluation.trials, is_scored)) return {std::move(evaluation), {}};
  Table scores = score_table(evaluation, layout);
  set_units(scores);
  return {std::move(evaluation), std::move(scores)};
}

}  // namespace terracast::eop
