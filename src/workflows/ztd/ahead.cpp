#include "ahead.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "background.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/evaluate/scores.hpp"

namespace terracast::ztd {
namespace {

constexpr int calibration_days = 30;
constexpr double most_cells = 1e8;

Duration step_of(const CommonOptions& options) {
  const Duration step = options.step.value_or(std::chrono::hours{1});
  if (step < std::chrono::minutes{5} || step > std::chrono::hours{12} || one_day % step != Duration::zero()) {
    throw InputError("--step: ahead, it must divide a day and be from 5min to 12h");
  }
  return step;
}

int steps_in(Duration lead, Duration step, std::string_view flag) {
  if (lead > one_day || lead % step != Duration::zero()) {
    throw InputError("{}: {} is not a whole number of {} steps up to 24h", flag, format_duration(lead),
                     format_duration(step));
  }
  return static_cast<int>(lead / step);
}

/// Stations whose readings fall at the same times, such as on the hour or at half past.
struct Group {
  std::vector<std::size_t> stations;  ///< Indices of the original records.
  std::vector<Record> records;        ///< With only the readings on the step.
};

std::vector<Group> groups_of(const std::vector<Record>& records, Duration step, const Context& context) {
  std::map<Duration, Group> by_phase;
  std::size_t dropped = 0;
  for (std::size_t s = 0; s < records.size(); ++s) {
    std::vector one{records[s]};
    keep_step(one, step, {});
    dropped += records[s].times.size() - one[0].times.size();
    check_span(one[0].times, step, [&](std::size_t) { return "station " + quote(one[0].name); });
    Group& group = by_phase[phase_of(one[0].times.front(), step)];
    group.stations.push_back(s);
    group.records.push_back(std::move(one[0]));
  }
  if (dropped > 0) {
    context.notice("left out {} between the steps of {}", count_of(dropped, "reading"), format_duration(step));
  }
  std::vector<Group> groups;
  for (auto& [phase, group] : by_phase) groups.push_back(std::move(group));
  return groups;
}

/// One method on one group.
class Run {
 public:
  Run(const Group& group, const Method& method, const Gpt3Source& gpt3, const CommonOptions& options,
      const Context& context)
      : group_(&group),
        method_(&method),
        climatology_(climatology_named(base_of(method, options), gpt3)),
        level_(options.level),
        threads_(context.threads) {
    if (method.ahead == nullptr) throw InputError("{} interpolates between stations, and cannot forecast", method.name);
    const Duration step = step_of(options);
    const auto [first, last] = time_span(group.records);
    const auto rows = static_cast<std::size_t>((last - first) / step) + 1;
    if (static_cast<double>(rows * group.records.size()) > most_cells) {
      throw InputError("{} to {} makes more than {:.0f} station steps; is a year mistyped?", format_time(first),
                       format_time(last), most_cells);
    }
    const Background background(group.records, climatology_, context.threads);
    residuals_ = {first, step, {}, Matrix(rows, group.records.size(), missing)};
    for (std::size_t s = 0; s < group.records.size(); ++s) {
      residuals_.names.push_back(group.records[s].name);
      const Residuals station = background.of(s);
      for (std::size_t i = 0; i < station.times.size(); ++i) {
        residuals_.values(static_cast<std::size_t>((station.times[i] - first) / step), s) = station.values[i];
      }
    }
  }

  [[nodiscard]] SeriesView series() const { return residuals_; }

  /// Forecasts of the total delay from every step from `first_cutoff` on, fitted on the steps before `end`.
  [[nodiscard]] std::vector<Forecast> forecasts(Time first_cutoff, Time end, const std::vector<int>& leads) const {
    const Duration step = residuals_.step;
    // Past origins are an hour apart, or one step if that is longer.
    BacktestPlan plan{
        .origins = {},
        .steps = static_cast<std::size_t>(std::ranges::max(leads)),
        .train_end = std::min(end - Duration{1}, first_cutoff),
        .level = level_,
        .calibration = {std::max<std::int64_t>(1, std::chrono::hours{1} / step), calibration_days * one_day / step},
        .allow_missing = true,
        .threads = threads_,
        .leads = leads};
    for (std::size_t row = 0; row < series().size(); ++row) {
      if (series().time(row) >= first_cutoff) plan.origins.push_back({series().time(row)});
    }
    std::vector<Forecast> result = backtest(*method_->ahead(), residuals_, plan);
    parallel_for(result.size(), threads_, [&](std::size_t i) {
      Forecast& forecast = result[i];
      std::vector<Time> times;
      for (const int lead : leads) times.push_back(forecast.cutoff + lead * step);
      for (std::size_t s = 0; s < group_->records.size(); ++s) {
        add_scaled(forecast.value.col(s), total_delays(climatology_.get(), group_->records[s].location, times));
      }
    });
    return result;
  }

 private:
  const Group* group_;
  const Method* method_;
  std::shared_ptr<const Climatology> climatology_;
  double level_;
  int threads_;
  Series residuals_;
};

double reading_at(const Record& record, Time time) {
  const auto found = std::ranges::lower_bound(record.times, time);
  return found != record.times.end() && *found == time
             ? record.ztd[static_cast<std::size_t>(found - record.times.begin())]
             : missing;
}

/// The predictions from cutoffs at which the station reported, and which have an interval.
void add_predictions(Trial& trial, const Group& group, std::span<const Forecast> forecasts, std::span<const int> leads,
                     Duration step) {
  for (std::size_t s = 0; s < group.records.size(); ++s) {
    for (const Forecast& forecast : forecasts) {
      if (std::isnan(reading_at(group.records[s], forecast.cutoff))) continue;
      for (std::size_t row = 0; row < leads.size(); ++row) {
        const int lead = leads[row];
        const double value = forecast.value(row, s);
        const double half_width = forecast.half_width(row, s);
        const Time time = forecast.cutoff + lead * step;
        if (std::isnan(half_width)) continue;
        trial.predictions.push_back({static_cast<std::uint32_t>(group.stations[s]), lead, forecast.cutoff, time,
                                     reading_at(group.records[s], time), value, value - half_width,
                                     value + half_width});
      }
    }
  }
}

/// Returns whether the station has any row. A lead at which it never reports takes the interval of the next that it
/// does.
bool add_rows(TableBuilder& table, const Record& record, const Forecast& forecast, std::size_t s, Duration step,
              int steps) {
  std::vector<double> half_widths(forecast.half_width.col(s).begin(), forecast.half_width.col(s).end());
  for (std::size_t row = half_widths.size() - 1; row-- > 0;) {
    if (std::isnan(half_widths[row])) half_widths[row] = half_widths[row + 1];
  }
  for (std::size_t row = 1; row < half_widths.size(); ++row) {
    // Errors grow no faster than a random walk's.
    if (std::isnan(half_widths[row])) {
      half_widths[row] = half_widths[row - 1] * std::sqrt(1 + 1 / static_cast<double>(row));
    }
  }
  if (std::isnan(half_widths.front() + forecast.value(0, s))) return false;
  for (std::size_t row = 0; std::cmp_less(row, steps); ++row) {
    const double value = forecast.value(row, s);
    table.row().text("station", record.name).time("time", forecast.cutoff + static_cast<int>(row + 1) * step);
    table.number("lat", record.location.lat)
        .number("lon", record.location.lon)
        .number("height", record.location.height);
    table.number("ztd", value, decimals)
        .number("ztd_lo", value - half_widths[row], decimals)
        .number("ztd_hi", value + half_widths[row], decimals);
  }
  return true;
}

}  // namespace

Table predict_ahead(const std::vector<Record>& records, Duration horizon, const Gpt3Source& gpt3,
                    const PredictOptions& options, const Context& context) {
  check_options(options);
  if (records.empty()) throw InputError("--horizon needs an input file with each station's past delays");
  const Duration step = step_of(options.common);
  const int steps = steps_in(horizon, step, "--horizon");
  const Time end = training_end(records, options.common);
  const std::vector whole_day(std::from_range, std::views::iota(1, static_cast<int>(one_day / step) + 1));
  TableBuilder table;
  std::vector<std::string> left_out;
  for (const Group& group : groups_of(records, step, context)) {
    const Run run(group, named(methods(), options.method), gpt3, options.common, context);
    const Forecast forecast = run.forecasts(run.series().end(), end, whole_day).front();
    context.notice("forecasting from {}", format_timestamp(forecast.cutoff));
    for (std::size_t s = 0; s < group.records.size(); ++s) {
      if (!add_rows(table, group.records[s], forecast, s, step, steps)) {
        left_out.push_back(quote(group.records[s].name));
      }
    }
  }
  constexpr std::string_view needs = "a reading in the last 3h and, for its intervals, at least 11 in the last 30d";
  if (left_out.size() == records.size()) throw InputError("no station can be forecast: each needs {}", needs);
  if (!left_out.empty()) context.notice("left out {}: a forecast needs {}", fmt::join(left_out, ", "), needs);
  return table.finish();
}

Results evaluate_ahead(const std::vector<Record>& records, const Gpt3Source& gpt3, const EvaluateOptions& options,
                       const Context& context) {
  CommonOptions common = options.common;
  if (!common.train) common.train = {0.7};
  const Duration step = step_of(common);
  ScoreLayout layout{.baseline = "persistence", .unit = "mm", .by_station = options.by_station};
  for (const Duration lead : options.leads) layout.leads.push_back(steps_in(lead, step, "--leads"));
  const Time end = training_end(records, common);
  context.notice("fitting on the observations before {}; leads count steps of {}", format_time(end),
                 format_duration(step));

  Evaluation evaluation{.sites = {}, .trials = {}};
  for (const Record& record : records) evaluation.sites.push_back({record.name});
  const std::vector<Group> groups = groups_of(records, step, context);
  for (const Method* method :
       methods_to_evaluate(methods(), options.methods, layout.baseline, false, &Method::look_ahead)) {
    Trial& trial = evaluation.trials.emplace_back(std::string(method->name), "ztd");
    for (const Group& group : groups) {
      add_predictions(trial, group, Run(group, *method, gpt3, common, context).forecasts(end, end, layout.leads),
                      layout.leads, step);
    }
  }
  if (options.test) keep_period(evaluation, *options.test);
  Table scores = score_table(evaluation, layout);
  return {std::move(evaluation), std::move(scores)};
}

}  // namespace terracast::ztd
