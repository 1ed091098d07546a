#include "group_forecast.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "first_days.hpp"
#include "fluids.hpp"
#include "provisional.hpp"
#include "rotation.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

/// `series` with the columns of `more` beside it, as far as they go up to `until`.
Series beside(SeriesView series, SeriesView more, Time until) {
  Series result{series.start,
                one_day,
                {series.names.begin(), series.names.end()},
                Matrix(series.size(), series.values.cols() + more.values.cols(), missing)};
  result.names.insert(result.names.end(), more.names.begin(), more.names.end());
  result.values.place(series.values, 0);
  for (std::size_t col = 0; col < more.values.cols(); ++col) {
    for (std::size_t row = 0; row < series.until(until).size(); ++row) {
      result.values(row, series.values.cols() + col) = more.at(series.time(row), col);
    }
  }
  return result;
}

}  // namespace

GroupForecast::GroupForecast(Group group, const Inputs& inputs, std::span<const Occasion> occasions)
    : group_(group),
      inputs_(&inputs),
      series_(reduced(inputs.observed[group])),
      contributions_(contributions_to(group, inputs.angular_momentum)) {
  for (const Occasion& occasion : occasions) starts_.push_back(start_of(occasion));
}

Series GroupForecast::reduced(SeriesView tidy) const {
  Series series = copy_of(position(tidy));
  if (group_ != Group::ut1) return series;
  add_known_rotation(series.values, series.start, inputs_->leap_seconds, -1);
  complete_lod(series.values);
  return series;
}

GroupForecast::Start GroupForecast::start_of(const Occasion& occasion) const {
  Start start{occasion, occasion.cutoff};
  if (occasion.as_issued != nullptr) {
    if (!occasion.as_issued->has(group_))
      throw TooLittleHistory("the issue of {} has no observations of it", format_time(occasion.cutoff));
    start.as_issued = reduced((*occasion.as_issued)[group_].view().until(occasion.cutoff));
  }
  const SeriesView history = occasion.as_issued != nullptr ? start.as_issued : series_;
  while (std::isnan(history.at(start.last_observed, 0))) {
    start.last_observed -= one_day;
    if (occasion.cutoff - start.last_observed > longest_horizon * one_day) {
      throw TooLittleHistory("it was not observed in the year up to {}", format_time(occasion.cutoff));
    }
  }
  if (group_ == Group::ut1 && occasion.predicted != nullptr && occasion.predicted->has(group_)) {
    Series first = reduced((*occasion.predicted)[group_].view().until(start.last_observed + first_days * one_day));
    if (are_usable_first_days(history.until(start.last_observed), first)) start.first_days = std::move(first);
  }
  return start;
}

bool GroupForecast::has_first_days(const Method& method) const {
  return method.aided(group_) != nullptr &&
         std::ranges::any_of(starts_, [](const Start& start) { return start.first_days.values.rows() > 0; });
}

bool GroupForecast::has_fluids(const Method& method) const {
  return method.aided(group_) != nullptr && !contributions_.names.empty();
}

MethodSettings GroupForecast::settings_of(const Run& run) const {
  MethodSettings settings = run.settings;
  if (group_ == Group::nutation)
    settings.window = std::min<std::size_t>(settings.window, 3650);  // Older data are noisier.
  return settings;
}

std::unique_ptr<Forecaster> GroupForecast::forecaster(const Method& method, const MethodSettings& settings) const {
  auto made = on_first_variables(group_ == Group::ut1 ? 1 : 2, method.make(settings, method.of(group_)));
  if (has_fluids(method)) made = with_fluids(method.make(settings, method.aided(group_)), std::move(made));
  return group_ == Group::ut1 ? with_lod(with_first_days(std::move(made))) : std::move(made);
}

Origin GroupForecast::origin(const Start& start, const Method& method, const Run& run) const {
  const SeriesView fluids = has_fluids(method) ? contributions_ : SeriesView{};
  Origin origin{start.last_observed};
  if (start.as_issued.values.rows() > 0)
    origin.as_issued = beside(start.as_issued.view().until(origin.cutoff), fluids, origin.cutoff);
  if (method.aided(group_) == nullptr) return origin;
  Series ahead{origin.cutoff + one_day, one_day, series_.names,
               Matrix(std::max<std::size_t>(first_days, run.fluid_days), 2, missing)};
  if (run.first_days) ahead.values.place(start.first_days.values, 0);
  origin.known_future = beside(ahead, fluids, origin.cutoff + static_cast<int>(run.fluid_days) * one_day);
  return origin;
}

void GroupForecast::finish(Forecast& forecast, const Start& start, bool used_first_days, double level) const {
  const Orientation& known = start.occasion.as_issued != nullptr ? *start.occasion.as_issued : inputs_->observed;
  if (group_ == Group::ut1) {
    add_known_rotation(forecast.value, forecast.cutoff + one_day, inputs_->leap_seconds, 1);
    if (used_first_days) narrow_for_first_days(forecast.half_width);
  }
  allow_for_provisional_values(forecast, group_, known[Group::pole].view().until(start.occasion.cutoff),
                               used_first_days, level);
}

std::vector<Forecast> GroupForecast::by(const Method& method, const Run& run) const {
  const MethodSettings settings = settings_of(run);
  const auto made = forecaster(method, settings);
  const Calibration calibration = method.calibration_for(group_, settings);
  const Series series = beside(series_, has_fluids(method) ? contributions_ : SeriesView{}, series_.view().end());
  std::vector<Forecast> forecasts;
  // A later issue can have an earlier last observation, and a backtest takes its cutoffs in order.
  const auto in_order = [](const Start& a, const Start& b) { return a.last_observed <= b.last_observed; };
  for (const auto starts : starts_ | std::views::chunk_by(in_order)) {
    BacktestPlan plan{.origins = {},
                      .level = run.level,
                      .calibration = calibration,
                      .threads = run.threads,
                      .inputs = series.names.size() - series_.names.size()};
    for (const Start& start : starts) {
      plan.origins.push_back(origin(start, method, run));
      plan.steps = std::max(
          plan.steps, run.steps + static_cast<std::size_t>((start.occasion.cutoff - start.last_observed) / one_day));
    }
    std::ranges::move(backtest(*made, series, plan), std::back_inserter(forecasts));
  }
  parallel_for(forecasts.size(), run.threads, [&](std::size_t i) {
    const bool used_first_days =
        run.first_days && method.aided(group_) != nullptr && starts_[i].first_days.values.rows() > 0;
    finish(forecasts[i], starts_[i], used_first_days, run.level);
  });
  return forecasts;
}

}  // namespace terracast::eop
