#include <cmath>
#include <ranges>

#include "known.hpp"
#include "plan.hpp"
#include "terracast/core/registry.hpp"

namespace terracast::ozone {
namespace {

void check_reach(const Record& record, const Outlook& outlook, std::size_t cutoff, std::span<const std::size_t> leads,
                 const Context& context) {
  if (outlook.fields.none()) return;
  for (const std::size_t lead : leads) {
    if (Known(record, outlook, cutoff, lead, 1).has_forecast()) continue;
    throw InputError("--weather: no forecast{} covers {}{}",
                     outlook.forecasts.is_archive() ? " issued by the last observation" : "",
                     format_date(record.time(cutoff + lead)), lead > 1 ? "; shorten --horizon" : "");
  }
  if (!outlook.forecasts.is_archive()) {
    context.notice(
        "the intervals take the weather forecast as exact; an archive with an issued column adds its errors");
  }
}

std::vector<std::size_t> leads_of(const PredictOptions& options) {
  return {std::from_range, std::views::iota(1UZ, lead_in_days(options.horizon, "--horizon") + 1)};
}

Record issued_record(const Observations& observations, std::string_view rule, Issue issue, std::optional<double> lat,
                     const Context& context) {
  Record record = make_record(observations, rule_named(rule), issue.hour, lat);
  context.notice("issued on {} at {}:00", format_date(record.time(issue.day)), issue.hour);
  if (std::isnan(record.air(issue.day, 0))) context.notice("that day has no valid maximum; earlier days stand in");
  return record;
}

/// The last day on which the observations reach this hour.
Issue issue_at(int hour, const Observations& observations, const Context& context) {
  const Issue last = last_issue(observations, context);
  if (last.hour < hour && last.day == 0)
    throw TooLittleHistory("the observations end before the issue hour, {}:00", hour);
  return {last.hour < hour ? last.day - 1 : last.day, hour};
}

std::size_t end_of_training(const Record& record, Issue issue, const Observations& observations,
                            const PredictOptions& options) {
  const std::size_t end = issue.day + 1 - record.delay;
  return options.train ? std::min(end, training_end(record, *options.train, observations.last_of_input)) : end;
}

Table forecast_table(const Fitted& fitted, const Record& record, const Outlook& outlook, Days cutoffs, const Rule& rule,
                     const std::string& station, double level, const Context& context) {
  TableBuilder table;
  for (const LeadModel& model : fitted.leads) {
    const DayForecast day =
        forecast(fitted, model, record, outlook, {cutoffs, level, rule.limit, context.threads}).back();
    if (!std::isfinite(day.value + day.lo + day.hi))
      throw InputError("the model gives no finite forecast for day {}", model.lead);
    // A US forecast is of a value already truncated, so the nearest whole ppb is the one to class.
    const Index index = rule.index(day.value + (rule.name == "us" ? one_ppb / 2 : 0));
    table.row().time("time", record.time(day.cutoff + model.lead));
    if (!station.empty()) table.text("station", station);
    table.number("o3", day.value, decimals).number("o3_lo", day.lo, decimals).number("o3_hi", day.hi, decimals);
    table.number("p_exceed", day.p_exceed, 3).number("aqi", index.value).text("aqi_class", index.category);
  }
  return table.finish();
}

/// Refuses inputs of another kind than the model's.
void check_inputs(const SavedModel& model, const Record& record, const Outlook& outlook) {
  if (model.fields.none() && outlook.fields.any())
    throw InputError("--weather: the model was fitted without it; give fit a --weather file too");
  if ((model.fields & ~outlook.fields).any()) {
    throw InputError("the model needs a --weather forecast with the same quantities as the one it was fitted with");
  }
  if (record.air.cols() != model.air_columns) {
    throw InputError(
        "the model was fitted on other kinds of observations: keep to hourly or daily ozone, and to one station or "
        "several");
  }
}

}  // namespace

void PredictOptions::describe(OptionSet& options) {
  options.add("method", method, "Method").one_of(names_of(methods()));
  options.add("horizon", horizon, "How far ahead, up to 7d");
  options.add("train", train, "Fit on this fraction of the days, or on those before this date; by default on all");
  common.describe(options);
}

Predicted predict(const Observations& observations, std::string_view rule_name, const Outlook& outlook,
                  const PredictOptions& options, const Context& context) {
  check_options(options);
  const std::vector<std::size_t> leads = leads_of(options);
  const Rule rule = rule_named(rule_name, options.common.limit);
  const std::string station = announce_target(observations, rule, context);
  const Issue issue = last_issue(observations, context);
  const Record record = issued_record(observations, rule_name, issue, options.common.lat, context);
  check_reach(record, outlook, issue.day, leads, context);

  const std::size_t end = end_of_training(record, issue, observations, options);
  const std::array method{&named(methods(), options.method)};
  Training training = train(method, record, outlook, {0, end}, leads, options.common, context);
  Table table = forecast_table(training.models.front(), record, outlook, {end - 1 + record.delay, issue.day + 1}, rule,
                               station, options.common.level, context);
  return {std::move(table), std::move(training)};
}

SavedModel fit_model(const Observations& observations, std::string_view rule, const Outlook& outlook,
                     const PredictOptions& options, std::optional<int> issue_hour, const Context& context) {
  check_options(options);
  std::ignore = announce_target(observations, rule_named(rule, options.common.limit), context);
  const Issue issue = issue_hour ? issue_at(*issue_hour, observations, context) : last_issue(observations, context);
  const Record record = make_record(observations, rule_named(rule), issue.hour, options.common.lat);
  context.notice("for forecasts issued at {}:00", issue.hour);
  const std::size_t end = end_of_training(record, issue, observations, options);
  const std::array method{&named(methods(), options.method)};
  Training training = train(method, record, outlook, {0, end}, leads_of(options), options.common, context);
  return {std::move(training.models.front()),
          std::string(rule),
          record.lat,
          issue.hour,
          record.air.cols(),
          outlook.fields,
          record.time(end)};
}

Predicted predict(const Observations& observations, const SavedModel& model, Outlook outlook,
                  const PredictOptions& options, const Context& context) {
  check_options(options);
  const std::vector<std::size_t> leads = leads_of(options);
  Fitted fitted = model.fitted;
  if (leads.size() > fitted.leads.size())
    throw InputError("--horizon: the model was fitted for {}d", fitted.leads.size());
  fitted.leads.resize(leads.size());
  const Rule rule = rule_named(model.rule, options.common.limit);
  const std::string station = announce_target(observations, rule, context);
  const Issue issue = issue_at(model.issue_hour, observations, context);
  const Record record = issued_record(observations, model.rule, issue, model.lat, context);
  check_inputs(model, record, outlook);
  outlook.fields = model.fields;
  check_reach(record, outlook, issue.day, leads, context);
  if (record.time(issue.day + 1 - record.delay) < model.training_end) {
    throw InputError("the model has learnt from days after these observations, up to {}",
                     format_date(model.training_end - one_day));
  }
  if (issue.day < 31) context.notice("the observations span under a month, which the model's inputs reach back");
  const std::size_t first = std::max(days_before(record, model.training_end) + record.delay, 1UZ) - 1;
  Table table =
      forecast_table(fitted, record, outlook, {first, issue.day + 1}, rule, station, options.common.level, context);
  return {std::move(table), {{std::move(fitted)}}};
}

}  // namespace terracast::ozone
