#include <cmath>
#include <map>

#include "first_days.hpp"
#include "group_forecast.hpp"
#include "outlook.hpp"
#include "plan.hpp"
#include "terracast/core/text.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast::eop {
namespace {

constexpr std::size_t useful_fluid_days = 10;              // Weather forecasts have no skill beyond.
constexpr Duration longest_fluid_forecast = 90 * one_day;  // GFZ's longest.

/// Runs the methods on the last day of the input.
class Predictor {
 public:
  Predictor(Inputs inputs, const PredictOptions& options, const Context& context)
      : inputs_(std::move(inputs)), cutoff_(inputs_.observed[Group::pole].view().end()) {
    check_options(options);
    Run run{.steps = whole_days(options.horizon, "--horizon", longest_horizon),
            .level = options.level,
            .first_days = !options.choices.no_first_days,
            .threads = context.threads};
    for (const Time time : options.at) check_instant(time, options.horizon);
    run.settings = make_settings(options.window, options.choices, inputs_.observed[Group::pole], context);
    run.fluid_days = check_fluids(context);
    for_each_group(options.choices, options.methods, inputs_.observed, context, [&](Group group) {
      forecast(group, options, run, context);
      groups_.push_back(group);
    });
  }

  [[nodiscard]] Time cutoff() const { return cutoff_; }
  [[nodiscard]] std::span<const Group> forecast_groups() const { return groups_; }

  [[nodiscard]] Outlook::Estimate at(const std::string& method, Group group, Time time, std::size_t parameter) const {
    const auto found = outlooks_.find({method, group});
    return found == outlooks_.end() ? Outlook::Estimate{} : found->second.at(time, parameter);
  }

 private:
  void check_instant(Time time, Duration horizon) const {
    const Time first = inputs_.observed[Group::pole].start;
    if (time >= first && time <= cutoff_ + horizon) return;
    throw InputError("--at: {} is outside the observations and the horizon, {} to {}", format_time(time),
                     format_time(first), format_time(cutoff_ + horizon));
  }

  /// Drops angular momentum that cannot be used, and returns how many of its days are forecasts.
  std::size_t check_fluids(const Context& context) {
    Series& fluids = inputs_.angular_momentum;
    if (fluids.names.empty()) return 0;
    if (!fluids_cover(fluids, cutoff_)) {
      context.notice("the angular momentum is not used: {}, and the cutoff is {}", fluid_needs(fluids),
                     format_time(cutoff_));
      fluids = {};
      return 0;
    }
    const Duration ahead = fluids.view().end() - cutoff_;
    if (ahead > longest_fluid_forecast + static_cast<int>(useful_fluid_days) * one_day) {
      context.notice("the angular momentum runs {} past the cutoff, too far for a forecast; those days are left out",
                     format_duration(ahead));
      return 0;
    }
    const std::size_t days =
        std::min(useful_fluid_days, static_cast<std::size_t>(std::max<Duration::rep>(0, ahead / one_day)));
    if (days > 0) context.notice("taking {} of angular momentum after the cutoff as a forecast", count_of(days, "day"));
    return days;
  }

  void forecast(Group group, const PredictOptions& options, const Run& run, const Context& context) {
    const Time last = inputs_.observed[group].view().end();
    const Time end = options.at.empty() ? cutoff_ + options.horizon : std::ranges::max(options.at);
    const bool only_past = end + 2 * one_day <= last;
    const Occasion occasion{.cutoff = std::max(cutoff_, last), .predicted = &inputs_.predicted};
    const GroupForecast problem(group, inputs_, {&occasion, only_past ? 0U : 1U});
    for (const std::string& name : options.methods) {
      const Method& method = named(methods(), name);
      if (method.of(group) == nullptr) continue;
      const std::vector<Forecast> forecasts = problem.by(method, run);
      outlooks_.try_emplace({name, group}, group, inputs_, only_past ? nullptr : forecasts.data(), run.level);
      if (run.first_days && problem.has_first_days(method)) {
        context.notice(
            "{} starts UT1 from the first {} days of the IERS's own predictions; --no-first-days turns that off", name,
            first_days);
      }
    }
    if (only_past) return;
    if (last != cutoff_)
      context.notice("{} is predicted from its own last observation, of {}", name_of(group), format_time(last));
    if (group == Group::ut1) inputs_.leap_seconds.report_expiry(end, context);
  }

  Inputs inputs_;
  Time cutoff_;
  std::vector<Group> groups_;
  std::map<std::pair<std::string, Group>, Outlook> outlooks_;
};

void add_cells(TableBuilder& table, const Predictor& predictor, const std::string& method, Group group, Time time) {
  const std::vector<std::string> names = columns_of(group);
  const std::array estimates{predictor.at(method, group, time, 0), predictor.at(method, group, time, 1)};
  for (std::size_t i = 0; i < 2; ++i) table.number(names[i], estimates[i].value, decimals);
  for (std::size_t i = 0; i < 2; ++i) {
    table.number(names[i] + "_lo", estimates[i].value - estimates[i].half_width, decimals);
    table.number(names[i] + "_hi", estimates[i].value + estimates[i].half_width, decimals);
  }
}

}  // namespace

Table predict(const Inputs& inputs, const PredictOptions& options, const Context& context) {
  const Predictor predictor(inputs, options, context);
  Times times = options.at;
  for (Duration lead = one_day; options.at.empty() && lead <= options.horizon; lead += one_day)
    times.push_back(predictor.cutoff() + lead);
  TableBuilder table;
  for (const std::string& method : options.methods) {
    for (const Time time : times) {
      table.row();
      if (options.methods.size() > 1) table.text("method", method);
      table.time("time", time).number("mjd", to_mjd(time));
      for (const Group group : predictor.forecast_groups()) add_cells(table, predictor, method, group, time);
    }
  }
  return table.finish();
}

Table predict(const Series& pole, const PredictOptions& options, const Context& context) {
  Inputs inputs;
  inputs.observed[Group::pole] = pole;
  return predict(inputs, options, context);
}

Table continuation(const Inputs& inputs, const PredictOptions& options, const Context& context) {
  const Predictor predictor(inputs, options, context);
  const double critical = normal_critical(options.level);
  Time last = predictor.cutoff();
  for (const Group group : predictor.forecast_groups()) last = std::min(last, inputs.observed[group].view().end());
  TableBuilder table;
  for (Time time = last + one_day; time <= predictor.cutoff() + options.horizon; time += one_day) {
    table.row().time("time", time);
    for (const Group group : predictor.forecast_groups()) {
      const std::vector<std::string> names = columns_of(group);
      for (std::size_t i = 0; i < 2; ++i) {
        const auto estimate = time > inputs.observed[group].view().end()
                                  ? predictor.at(options.methods.front(), group, time, i)
                                  : Outlook::Estimate{};
        table.number(names[i], estimate.value).number(names[i + 2], estimate.half_width / critical);
      }
    }
  }
  return table.finish();
}

}  // namespace terracast::eop
