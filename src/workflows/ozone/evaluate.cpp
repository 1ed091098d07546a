#include <cmath>
#include <ranges>

#include "exceedance.hpp"
#include "plan.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/evaluate/scores.hpp"

namespace terracast::ozone {
namespace {

constexpr std::string_view baseline = "persistence";

struct Split {
  Days training;
  Days cutoffs;
  Days scored;
  bool is_hindcast = false;
};

Split split_of(const Record& record, const EvaluateOptions& options, std::size_t longest_lead) {
  const Time last = record.time(record.days() - 1);
  const std::size_t end = training_end(record, options.train.value_or(TrainingSpan{0.8}), last);
  Days scored{0, record.days()};
  if (options.test) scored = {days_before(record, options.test->from), days_before(record, options.test->to + one_day)};
  if (options.test && scored.end <= end) {
    const Days cutoffs{scored.first - std::min(scored.first, longest_lead), scored.end};
    return {{scored.end, options.train ? end : record.days()}, cutoffs, scored, true};
  }
  if (end >= record.days()) throw InputError("--train leaves no day to test on");
  return {{0, end}, {std::max(end, 1UZ) - 1 + record.delay, scored.end}, scored};
}

Outlook outlook_for(const Outlook& given, bool known_weather, const Context& context) {
  if (known_weather && given.fields.any()) throw InputError("give --weather or --known-weather, not both");
  if (given.fields.any() && !given.forecasts.is_archive()) {
    throw InputError("--weather: a test needs past forecasts, with an issued column; or use --known-weather");
  }
  if (!known_weather) return given;
  context.notice("observed weather stands in for its forecast, so these scores are an upper bound on real skill");
  return observed_outlook();
}

/// Fills an Evaluated with the forecasts that can be scored.
class Tester {
 public:
  Tester(const Record& record, const Outlook& outlook, const Split& split, const EvaluateOptions& options,
         Evaluated& evaluated)
      : record_(&record), outlook_(&outlook), split_(split), options_(&options), evaluated_(&evaluated) {}

  void add(const Fitted& fitted, const Context& context) {
    const std::size_t honest = open(fitted.method);
    const auto weigh = options_->as_published ? named(methods(), fitted.method).as_published : nullptr;
    if (weigh != nullptr) open(fitted.method + " (look-ahead)");
    std::vector<std::vector<DayForecast>> by_lead(fitted.leads.size());
    parallel_for(by_lead.size(), context.threads, [&](std::size_t i) {
      by_lead[i] = forecast(fitted, fitted.leads[i], *record_, *outlook_,
                            {split_.cutoffs, options_->common.level, evaluated_->limit, context.threads});
    });
    for (auto [model, days] : std::views::zip(fitted.leads, by_lead)) {
      keep_scorable(days, model.lead, fitted.method == baseline ? context : Context{});
      append(honest, days, model.lead);
      if (weigh == nullptr || days.empty()) continue;
      const Ridge stack = refit_on(days, model, weigh);
      context.notice("{} (look-ahead), day {}, fitted on the test days: {}", fitted.method, model.lead,
                     equation_of(stack, model.members));
      append(honest + 1, days, model.lead);
    }
  }

  [[nodiscard]] std::string label(std::string_view method) const {
    return fmt::format("{}{}", method, split_.is_hindcast ? " (hindcast)" : "");
  }

 private:
  std::size_t open(const std::string& method) {
    evaluated_->results.predictions.trials.push_back({label(method), "o3", {}});
    evaluated_->p_exceed.emplace_back();
    return evaluated_->p_exceed.size() - 1;
  }

  void keep_scorable(std::vector<DayForecast>& days, std::size_t lead, const Context& context) const {
    std::erase_if(days, [&](const DayForecast& forecast) {
      const std::size_t day = forecast.cutoff + lead;
      return day < split_.scored.first || day >= split_.scored.end ||
             std::isnan(record_->ozone[day] + record_->air(forecast.cutoff, 0));
    });
    if (options_->known_weather) return;
    const std::size_t unforecast = std::erase_if(days, [](const DayForecast& day) { return day.weather_was_observed; });
    if (unforecast > 0) {
      context.notice("day {}: left out {} that no weather forecast issued in time covers", lead,
                     count_of(unforecast, "test day"));
    }
  }

  /// Moves each forecast, with its interval, to a stack fitted on these very days.
  Ridge refit_on(std::vector<DayForecast>& days, const LeadModel& model, decltype(Method::as_published) weigh) const {
    Matrix members(days.size(), model.members.size());
    std::vector<double> observed;
    for (const DayForecast& day : days) {
      for (std::size_t i = 0; i < members.cols(); ++i) members(observed.size(), i) = day.members[i];
      observed.push_back(record_->ozone[day.cutoff + model.lead]);
    }
    Ridge stack = weigh(members, observed, options_->common.fit.stack);
    for (DayForecast& day : days) {
      const double shift = stack.predict(day.members) - day.value;
      for (double* value : {&day.value, &day.lo, &day.hi}) *value = std::max(*value + shift, 0.0);
      day.p_exceed = missing;
    }
    return stack;
  }

  void append(std::size_t trial, std::span<const DayForecast> days, std::size_t lead) {
    for (const DayForecast& day : days) {
      evaluated_->results.predictions.trials[trial].predictions.push_back(
          {0, static_cast<int>(lead), record_->time(day.cutoff), record_->time(day.cutoff + lead),
           record_->ozone[day.cutoff + lead], day.value, day.lo, day.hi});
      evaluated_->p_exceed[trial].push_back(day.p_exceed);
    }
  }

  const Record* record_;
  const Outlook* outlook_;
  Split split_;
  const EvaluateOptions* options_;
  Evaluated* evaluated_;
};

}  // namespace

void EvaluateOptions::describe(OptionSet& options) {
  options.add("method", methods, "Methods; persistence is always scored too").one_of(names_of(ozone::methods()));
  options.add("leads", leads, "Days ahead to score, up to 7d");
  options.add("train", train, "Fit on this fraction of the days, or on those before this date; 0.8 by default");
  options.add("test", test, "Score only these days; if they end before the training days do, as a hindcast");
  options.add("issue_hour", issue_hour, "Issue each forecast at this hour, with its day unfinished")
      .between(earliest_issue_hour, 24);
  options.add("warn_at", warn_at, "Score warnings given from this probability, not for a forecast above the limit")
      .between(0.01, 0.99);
  options.add("known_weather", known_weather, "Stand observed weather in for its forecast: an upper bound on skill");
  options.add("as_published", as_published, "Also fit fsop's stack on the test days, which looks ahead");
  common.describe(options);
}

Table Evaluated::rows() const {
  Table table = to_table(results.predictions, decimals);
  table.columns.push_back({"p_exceed", Numbers(std::from_range, p_exceed | std::views::join), 3});
  return table;
}

Evaluated evaluate(const Observations& observations, std::string_view rule_name, const Outlook& outlook,
                   const EvaluateOptions& options, const Context& context) {
  check_options(options);
  std::vector<std::size_t> leads;
  for (const Duration lead : options.leads) leads.push_back(lead_in_days(lead, "--leads"));
  if (leads.empty()) throw InputError("--leads: give at least one");
  std::ranges::sort(leads);
  leads.erase(std::ranges::unique(leads).begin(), leads.end());
  const Rule rule = rule_named(rule_name, options.common.limit);
  Evaluated evaluated{.limit = rule.limit};
  evaluated.results.predictions.sites.front().station = announce_target(observations, rule, context);
  const Record record = make_record(observations, rule_named(rule_name), options.issue_hour, options.common.lat);
  const Outlook ahead = outlook_for(outlook, options.known_weather, context);
  const Split split = split_of(record, options, leads.back());
  if (split.is_hindcast)
    context.notice("a hindcast: the models learn from days after the ones that they are tested on");
  const auto chosen =
      methods_to_evaluate(methods(), options.methods, baseline, options.as_published, &Method::as_published);
  evaluated.training = train(chosen, record, ahead, split.training, leads, options.common, context);

  Tester tester(record, ahead, split, options, evaluated);
  for (const Fitted& fitted : evaluated.training.models) tester.add(fitted, context);
  Table& scores = evaluated.results.scores;
  scores = score_table(
      evaluated.results.predictions,
      {.baseline = tester.label(baseline), .leads = {leads.begin(), leads.end()}, .unit = "ug/m3", .with_fit = true});
  add_exceedance_scores(evaluated, options.warn_at);
  const std::string_view weather = ahead.fields.any() ? "forecast" : "none";
  scores.columns.push_back({"weather", Texts(scores.rows(), options.known_weather ? "known (upper bound)" : weather)});
  return evaluated;
}

}  // namespace terracast::ozone
