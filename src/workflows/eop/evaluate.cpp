#include <algorithm>

#include "plan.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/workflows/eop/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

constexpr int usual_count = 182;  // Five years at the usual spacing.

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

std::vector<Origin> regular_origins(SeriesView pole, const EvaluateOptions& options, Duration horizon,
                                    const Context& context) {
  const Duration every = whole_days(options.every.value_or(10 * one_day), "--every", 36'500) * one_day;
  const Time first = options.first.value_or(pole.end() - horizon - (options.count.value_or(usual_count) - 1) * every);
  if (first < pole.start || first > pole.end()) {
    throw InputError("the first cutoff, {}, is outside the observations, {} to {}; set --first or --count",
                     format_time(first), format_time(pole.start), format_time(pole.end()));
  }
  const auto room = (pole.end() - first) / every + 1;
  const auto count = options.count.value_or(options.first ? static_cast<int>(room) : usual_count);
  if (count > room) {
    throw InputError("--count: only {} cutoffs fit before the last observation, {}", room, format_time(pole.end()));
  }
  std::vector<Origin> origins;
  for (int i = 0; i < count; ++i) {
    const Time cutoff = pole.until(first + i * every).end();
    if (pole.complete_at(cutoff)) origins.push_back({cutoff});
  }
  if (const std::size_t skipped = static_cast<std::size_t>(count) - origins.size(); skipped > 0) {
    context.notice("skipped {} without an observation", count_of(skipped, "cutoff"));
  }
  return origins;
}

std::vector<Vintage> chosen_vintages(std::span<const Vintage> vintages, const EvaluateOptions& options) {
  if (options.every) throw InputError("--every does not apply with --vintages, whose issues set the cutoffs");
  if (options.as_published) throw InputError("--as-published does not apply with --vintages");
  std::vector<Vintage> chosen;
  for (const Vintage& vintage : vintages) {
    if (options.count && std::cmp_equal(chosen.size(), *options.count)) break;
    if (!options.first || vintage.observed.view().end() >= *options.first) chosen.push_back(vintage);
  }
  return chosen;
}

/// Bulletin A's own forecasts. The intervals take its stated errors as normal standard errors.
std::vector<Forecast> as_issued(std::span<const Vintage> vintages, const BacktestPlan& plan) {
  std::vector<Forecast> forecasts;
  for (const Vintage& vintage : vintages) {
    const SeriesView rows = vintage.predicted.view().until(vintage.observed.view().end() + plan.steps * one_day);
    if (rows.size() < plan.steps) {
      throw InputError("the issue of {} predicts only {}d; set --horizon, or check that the file is whole",
                       format_time(vintage.observed.view().end()), rows.size());
    }
    Forecast& forecast = forecasts.emplace_back(vintage.observed.view().end(), Matrix(position(rows).values),
                                                Matrix(stated_errors(rows).values));
    const double critical = normal_critical(plan.level);
    for (double& error : forecast.half_width.values()) error *= critical;
  }
  return forecasts;
}

Evaluation run_methods(const Series& pole, const Series& truth, std::span<const Vintage> vintages,
                       const BacktestPlan& plan, const EvaluateOptions& options, const Context& context) {
  const SeriesView first_history = pole.view().until(plan.origins.front().cutoff);
  std::vector<MethodSettings> variants;
  for (const Duration window : options.windows) variants.push_back(make_settings(window, first_history, context));
  if (variants.empty()) variants.push_back(make_settings(std::nullopt, first_history, context));

  Evaluation evaluation;
  for (const Method* method :
       methods_to_evaluate(methods(), options.methods, baseline, options.as_published, &Method::transform)) {
    for (const MethodSettings& settings : variants) {
      std::string label(method->name);
      if (variants.size() > 1) label += fmt::format("[window={}d]", settings.window);
      if (variants.size() > 1 && settings.window < method->shortest_window) {
        context.notice("skipped {}: the method needs at least {}d", label, method->shortest_window);
        continue;
      }
      std::vector<Forecast> forecasts = backtest(*method->make(settings), position(pole), plan);
      for (std::size_t i = 0; i < forecasts.size(); ++i) {
        allow_for_provisional_values(forecasts[i], vintages.empty() ? pole : vintages[i].observed, plan.level);
      }
      evaluation.add(label, forecasts, truth);
      if (!options.as_published || method->transform == nullptr) continue;
      const Series transformed = method->transform(position(pole));
      label += " (look-ahead)";
      evaluation.add(label, backtest(*method->make(settings, method->on_transformed), transformed, plan), transformed);
      context.notice("{} sees days after each cutoff and is scored against the denoised series; it is no forecast",
                     label);
    }
  }
  return evaluation;
}

}  // namespace

Results evaluate(const Series& pole, const Series& truth, std::span<const Vintage> vintages,
                 const EvaluateOptions& options, const Context& context) {
  check_options(options);
  const Duration horizon = horizon_of(options, !vintages.empty());
  BacktestPlan plan = make_plan({}, horizon, options.level, context);
  const ScoreLayout layout{std::string(baseline), score_leads(options, static_cast<int>(plan.steps)), 1000, "mas"};

  const std::vector<Vintage> issues = vintages.empty() ? std::vector<Vintage>{} : chosen_vintages(vintages, options);
  if (vintages.empty()) plan.origins = regular_origins(position(pole), options, horizon, context);
  for (const Vintage& issue : issues) {
    plan.origins.push_back({issue.observed.view().end(), copy_of(position(issue.observed))});
  }
  const std::vector<Forecast> bulletin = as_issued(issues, plan);
  if (plan.origins.empty()) throw InputError("no cutoff is left to evaluate");
  context.notice("{} from {} to {}, predicting {}", count_of(plan.origins.size(), "cutoff"),
                 format_time(plan.origins.front().cutoff), format_time(plan.origins.back().cutoff),
                 format_duration(horizon));

  Evaluation evaluation = run_methods(pole, truth, issues, plan, options, context);
  evaluation.add("bulletin-a", bulletin, truth);
  if (options.test) keep_period(evaluation, *options.test);
  Table scores = score_table(evaluation, layout);
  return {std::move(evaluation), std::move(scores)};
}

}  // namespace terracast::eop
