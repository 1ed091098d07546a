#include "plan.hpp"

#include "member.hpp"
#include "terracast/core/text.hpp"

namespace terracast::ozone {

void CommonOptions::describe(OptionSet& options) {
  options.add("lat", lat, "Latitude in degrees, for day length and sunlight; by default from the file")
      .between(-90, 90);
  options.add("limit", limit, "For exceedances, in ug/m3; by default the rule's: cn 160, us 70 ppb, eu 120")
      .between(1, 1000);
  options.add("train_from", train_from, "Fit only on days from here on");
  describe_level(options, level);
  fit.describe(options);
}

std::size_t lead_in_days(Duration lead, std::string_view flag) {
  if (lead % one_day != Duration::zero() || lead < one_day || lead > 7 * one_day) {
    throw InputError("{}: {} is not a whole number of days from 1d to 7d", flag, format_duration(lead));
  }
  return static_cast<std::size_t>(lead / one_day);
}

std::size_t days_before(const Record& record, Time time) {
  return std::min(static_cast<std::size_t>(std::max((time - record.start) / one_day, 0L)), record.days());
}

std::size_t training_end(const Record& record, const TrainingSpan& train, Time last) {
  return days_before(record, train.end(record.start, std::chrono::floor<std::chrono::days>(last) + one_day));
}

Training train(std::span<const Method* const> methods, const Record& record, const Outlook& outlook, Days days,
               std::span<const std::size_t> leads, const CommonOptions& options, const Context& context) {
  if (options.train_from) days.first = std::max(days.first, days_before(record, *options.train_from));
  Training training{fit(methods, record, outlook, days, leads, options.fit, context), days};
  context.notice("trained on {} to {}{}", format_date(record.time(days.first)), format_date(record.time(days.end - 1)),
                 record.lat ? "" : ", without day length and sunlight; --lat adds them");
  if (days.end - days.first < 365) context.notice("that is under a year: the model has not seen every season");
  if (outlook.forecasts.is_archive()) {
    const Cases cases = training_cases(record, outlook, days, leads.front(), 1);
    const auto covered =
        std::ranges::count_if(cases.cutoffs, [&](std::size_t day) { return cases.known(day).has_forecast(); });
    if (covered < std::ssize(cases.cutoffs)) {
      context.notice(
          "the archive covers {} of {} training days; observed weather stands in on the others, which narrows the "
          "intervals",
          covered, cases.cutoffs.size());
    }
  }
  const auto from_paper = [](const Method* method) {
    return std::ranges::contains(std::array{&lightgbm, &lstm, &informer}, method->learners.front());
  };
  if (std::ranges::any_of(methods, from_paper)) {
    training.diagnostics =
        diagnose(record, outlook, days, options.fit.smooth, static_cast<std::uint64_t>(context.seed));
    report(training.diagnostics, context);
  }
  for (const Fitted& fitted : training.models) {
    for (const LeadModel& model : fitted.leads) {
      if (model.members.size() == 1) continue;
      context.notice("{}, day {}: {}", fitted.method, model.lead, equation_of(model.stack, model.members));
    }
  }
  return training;
}

std::string announce_target(const Observations& observations, const Rule& rule, const Context& context) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(observations.stations, &Station::is_target));
  const std::string& first = std::ranges::find_if(observations.stations, &Station::is_target)->name;
  const std::string place = count > 1 ? "the mean of " + count_of(count, "station") : first;
  context.notice("rule {}: the daily maximum 8-hour mean{}{}, exceeded above {:.4g} ug/m3", rule.name,
                 place.empty() ? "" : " at ", place, rule.limit);
  return count > 1 ? "" : first;
}

}  // namespace terracast::ozone
