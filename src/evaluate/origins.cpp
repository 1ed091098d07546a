#include "terracast/evaluate/origins.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"

namespace terracast {
namespace {

bool is_finite(const Matrix& matrix) {
  return std::ranges::all_of(matrix.values(), [](double value) { return std::isfinite(value); });
}

/// The method as the plan runs it.
struct Runner {
  const Forecaster* forecaster;
  const BacktestPlan* plan;
  std::vector<int> leads;
  std::shared_ptr<const Model> fitted_once{};
};

/// Fits at its first cutoff, and again whenever the history has outgrown the fit.
class Refitting final : public Walk {
 public:
  /// @param skips  a cutoff at which the method cannot run gets no forecast, and no error.
  Refitting(const Runner& runner, bool skips) : runner_(&runner), skips_(skips) {}

  void advance(SeriesView history, SeriesView known_future, std::span<Estimate> estimates) override {
    try {
      if (!model_ || history.size() > serves_until_) {
        model_ = runner_->fitted_once ? runner_->fitted_once : runner_->forecaster->fit(history);
        serves_until_ = history.size() + history.size() / Calibration::history_per_age;
      }
      const Matrix values = model_->forecast(history, known_future, runner_->plan->steps);
      if (!runner_->plan->allow_missing && !is_finite(values))
        throw TooLittleHistory("the method diverges at {}", format_time(history.end()));
      pick_leads(values, runner_->leads, estimates);
    } catch (const TooLittleHistory&) {
      if (!skips_) throw;
      model_.reset();
      std::ranges::fill(estimates, Estimate{});
    }
  }

 private:
  const Runner* runner_;
  bool skips_;
  std::shared_ptr<const Model> model_;
  std::size_t serves_until_ = 0;  ///< In rows of history.
};

class EvenRule final : public IntervalRule {
 public:
  using IntervalRule::IntervalRule;

  Band issue(Issued& forecast, double /*latest*/) override {
    const double half_width = calibrator().half_width();
    return {forecast.centre, forecast.centre - half_width, forecast.centre + half_width};
  }
};

std::vector<Cutoff> cutoffs_of(std::span<const Origin> origins, SeriesView series) {
  const auto row_at = [&](Time time) { return (time - series.start) / series.step; };
  std::vector<Cutoff> cutoffs;
  for (const Origin& origin : origins) {
    const std::int64_t row = row_at(origin.cutoff);
    cutoffs.push_back({row, origin.as_issued.values.rows() == 0 ? row : row_at(origin.as_issued.start) - 1});
  }
  return cutoffs;
}

/// The cutoffs whose errors set the intervals, in batches that may share a fit.
struct Past {
  std::vector<Cutoff> cutoffs;
  std::vector<std::size_t> starts{0};  ///< Of each batch, and then their end.
};

/// Each batch begins at a place fixed in absolute time, whatever cutoffs are wanted.
Past past_of(std::span<const Cutoff> wanted, SeriesView series, const Calibration& calibration) {
  const std::int64_t span = std::max<std::int64_t>(1, calibration.refit / calibration.stride) * calibration.stride;
  const auto rows = static_cast<std::int64_t>(series.size());
  Past past;
  auto next = wanted.begin();
  for (std::int64_t start = -(series.start.time_since_epoch() / series.step % span) - span; start < rows;
       start += span) {
    while (next != wanted.end() && next->settled <= start) ++next;
    if (next == wanted.end()) break;
    if (start + span - calibration.stride <= next->settled - calibration.memory) continue;
    for (std::int64_t row = start; row < std::min({start + span, wanted.back().settled, rows});
         row += calibration.stride) {
      if (row >= 0) past.cutoffs.push_back({row});
    }
    past.starts.push_back(past.cutoffs.size());
  }
  return past;
}

Runner runner_of(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan) {
  Runner runner{&forecaster, &plan, plan.leads};
  if (plan.leads.empty()) runner.leads.assign_range(std::views::iota(1, static_cast<int>(plan.steps) + 1));
  const auto is_step = [&](int lead) { return lead > 0 && std::cmp_less_equal(lead, plan.steps); };
  if (runner.leads.empty() || !std::ranges::all_of(runner.leads, is_step) || plan.inputs >= series.values.cols())
    throw InputError("a backtest needs leads within its steps, and a variable to forecast");
  if (!plan.train_end) return runner;
  if (plan.origins.front().cutoff < *plan.train_end)
    throw InputError("the cutoff {} lies inside the training period", format_time(plan.origins.front().cutoff));
  runner.fitted_once = forecaster.fit(series.until(*plan.train_end));
  return runner;
}

/// One trace for each variable.
struct Traces {
  std::vector<Trace> wanted;
  std::vector<Trace> past;
};

Traces traces_of(const Runner& runner, SeriesView series) {
  const std::vector<Origin>& origins = runner.plan->origins;
  const std::vector<Cutoff> wanted = cutoffs_of(origins, series);
  const Past past = past_of(wanted, series, runner.plan->calibration);
  Traces traces;
  for (std::size_t variable = runner.plan->inputs; variable < series.values.cols(); ++variable) {
    traces.wanted.push_back({wanted, runner.leads});
    traces.past.push_back({past.cutoffs, runner.leads});
  }
  const auto origin_at = [&](std::size_t i) { return origins[i]; };
  const auto past_at = [&](std::size_t i) { return Origin{series.start + past.cutoffs[i].row * series.step}; };
  parallel_for(origins.size() + past.starts.size() - 1, runner.plan->threads, [&](std::size_t i) {
    Refitting walk(runner, i >= origins.size());
    if (i < origins.size()) {
      walk_through(walk, series, origin_at, i, 1, traces.wanted);
    } else {
      const auto starts = std::span(past.starts).subspan(i - origins.size());
      walk_through(walk, series, past_at, starts[0], starts[1] - starts[0], traces.past);
    }
  });
  return traces;
}

void check_intervals(const Forecast& forecast, const BacktestPlan& plan, Duration step) {
  if (plan.allow_missing || is_finite(forecast.half_width)) return;
  const auto steps = static_cast<std::int64_t>(plan.steps) +
                     static_cast<std::int64_t>(IntervalCalibrator::fewest_errors) * plan.calibration.stride;
  throw TooLittleHistory(
      "the history up to {} is too short for intervals: at this horizon they need {} of observations beyond what the "
      "method needs",
      format_time(forecast.cutoff), format_duration(steps * step));
}

}  // namespace

std::vector<Forecast> backtest(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan) {
  if (plan.origins.empty()) return {};
  if (!std::ranges::is_sorted(plan.origins, {}, &Origin::cutoff)) throw InputError("the cutoffs are out of order");
  const Runner runner = runner_of(forecaster, series, plan);
  const Traces traces = traces_of(runner, series);

  const Matrix blank(runner.leads.size(), traces.wanted.size());
  std::vector<Forecast> forecasts;
  for (const Origin& origin : plan.origins) forecasts.push_back({origin.cutoff, blank, blank});
  // A chunk fills a cache line of each forecast.
  parallel_chunks(blank.values().size(), 8, plan.threads, [&](std::size_t first, std::size_t count) {
    for (std::size_t cell = first; cell < first + count; ++cell) {
      const std::size_t lead = cell % blank.rows();
      const std::size_t variable = cell / blank.rows();
      EvenRule rule({runner.leads[lead], plan.level, plan.calibration});
      const std::vector<Band> bands =
          replay(traces.wanted[variable], lead, series.values.col(variable), rule, &traces.past[variable]);
      for (std::size_t i = 0; i < bands.size(); ++i) {
        forecasts[i].value(lead, variable) = bands[i].value;
        forecasts[i].half_width(lead, variable) = bands[i].hi - bands[i].value;
      }
    }
  });
  for (const Forecast& forecast : forecasts) check_intervals(forecast, plan, series.step);
  return forecasts;
}

}  // namespace terracast
