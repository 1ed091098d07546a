#include <cmath>
#include <ranges>

#include "inputs.hpp"
#include "plan.hpp"
#include "terracast/core/registry.hpp"

namespace terracast::ozone {
namespace {

void check_reach(const Record& record, const Outlook& outlook, std::size_t cutoff, std::span<const std::size_t> leads,
                 const Context& context) {
  if (outlook.fields.none()) return;
  for (const std::size_t lead : leads) {
    if (Cases{&record, &outlook, lead}.has_weather_forecast(cutoff)) continue;
    throw InputError("--weather: no forecast{} covers {}{}",
                     outlook.forecasts.is_archive() ? " issued by the last observation" : "",
                     format_date(record.time(cutoff + lead)), lead > 1 ? "; shorten --horizon" : "");
  }
  if (!outlook.forecasts.is_archive()) {
    context.notice(
        "the intervals take the weather forecast as exact; an archive with an issued column adds its errors");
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
  const std::vector leads(std::from_range, std::views::iota(1UZ, lead_in_days(options.horizon, "--horizon") + 1));
  const Rule rule = rule_named(rule_name, options.common.limit);
  const std::string station = announce_target(observations, rule, context);
  const Issue issue = last_issue(observations, context);
  const Record record = make_record(observations, rule_named(rule_name), issue.hour, options.common.lat);
  context.notice("issued on {} at {}:00", format_date(record.time(issue.day)), issue.hour);
  if (std::isnan(record.air(issue.day, 0))) context.notice("that day has no valid maximum; earlier days stand in");
  check_reach(record, outlook, issue.day, leads, context);

  std::size_t end = issue.day + 1 - record.delay;
  if (options.train) end = std::min(end, training_end(record, *options.train, observations.last_of_input));
  const std::array method{&named(methods(), options.method)};
  Training training = train(method, record, outlook, {0, end}, leads, options.common, context);

  TableBuilder table;
  const Fitted& fitted = training.models.front();
  for (const LeadModel& model : fitted.leads) {
    const Days cutoffs{end - 1 + record.delay, issue.day + 1};
    const DayForecast day = forecast(fitted, model, record, outlook, cutoffs, options.common.level, rule.limit).back();
    // A US forecast is of a value already truncated, so the nearest whole ppb is the one to class.
    const Index index = rule.index(day.value + (rule.name == "us" ? one_ppb / 2 : 0));
    table.row().time("time", record.time(issue.day + model.lead));
    if (!station.empty()) table.text("station", station);
    table.number("o3", day.value, decimals).number("o3_lo", day.lo, decimals).number("o3_hi", day.hi, decimals);
    table.number("p_exceed", day.p_exceed, 3).number("aqi", index.value).text("aqi_class", index.category);
  }
  return {table.finish(), std::move(training)};
}

}  // namespace terracast::ozone
