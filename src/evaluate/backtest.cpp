#include "terracast/evaluate/backtest.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/forecast/interval_calibrator.hpp"

namespace terracast {
namespace {

bool is_finite(const Matrix& matrix) {
  return std::ranges::all_of(matrix.values(), [](double value) { return std::isfinite(value); });
}

/// A forecast from a past origin, reduced to its absolute errors: one row per lead, NaN where nothing was observed.
struct Hindcast {
  std::int64_t origin = 0;  ///< In steps.
  Matrix errors;
};

class Backtest {
 public:
  Backtest(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan)
      : forecaster_(&forecaster), series_(series), plan_(&plan) {
    if (!plan.train_end) return;
    if (plan.origins.front().cutoff < *plan.train_end) {
      throw InputError("the cutoff {} lies inside the training period", format_time(plan.origins.front().cutoff));
    }
    fitted_once_ = forecaster.fit(series.until(*plan.train_end));
  }

  [[nodiscard]] std::vector<Forecast> run() const {
    const std::vector<Origin>& origins = plan_->origins;
    const std::vector<Time> past = calibration_origins();
    std::vector<Forecast> forecasts(origins.size());
    std::vector<Hindcast> hindcasts(past.size());
    parallel_for(origins.size() + past.size(), plan_->threads, [&](std::size_t i) {
      if (i < origins.size()) {
        forecasts[i] = {origins[i].cutoff, forecast(origins[i]), {}};
      } else {
        hindcasts[i - origins.size()] = hindcast(past[i - origins.size()]);
      }
    });
    std::erase_if(hindcasts, [](const Hindcast& h) { return h.errors.rows() == 0; });

    for (Forecast& forecast : forecasts) forecast.half_width = Matrix(plan_->steps, forecast.value.cols());
    parallel_chunks(plan_->steps, 8, plan_->threads, [&](std::size_t first, std::size_t count) {
      for (std::size_t variable = 0; variable < forecasts.front().value.cols(); ++variable) {
        for (std::size_t row = first; row < first + count; ++row) calibrate(hindcasts, row, variable, forecasts);
      }
    });
    for (std::size_t i = 0; i < origins.size(); ++i) {
      if (!plan_->allow_missing && !is_finite(forecasts[i].half_width)) refuse_intervals(origins[i]);
    }
    return forecasts;
  }

 private:
  [[nodiscard]] std::int64_t step_number(Time time) const { return time.time_since_epoch() / series_.step; }

  /// The last step whose value in the series was already known at the origin.
  [[nodiscard]] std::int64_t settled_step(const Origin& origin) const {
    return origin.as_issued.values.rows() == 0 ? step_number(origin.cutoff) : step_number(origin.as_issued.start) - 1;
  }

  [[nodiscard]] std::vector<Time> calibration_origins() const {
    std::vector<Time> times;
    auto next_origin = plan_->origins.begin();
    for (std::size_t row = 0; row < series_.size(); ++row) {
      const std::int64_t step = step_number(series_.time(row));
      if (step % plan_->calibration.stride != 0) continue;
      while (next_origin != plan_->origins.end() && settled_step(*next_origin) <= step) ++next_origin;
      if (next_origin == plan_->origins.end()) break;
      if (step > settled_step(*next_origin) - plan_->calibration.memory) times.push_back(series_.time(row));
    }
    return times;
  }

  [[nodiscard]] Matrix forecast(const Origin& origin) const {
    SeriesView history = series_.until(origin.cutoff);
    Series revised;
    if (origin.as_issued.values.rows() > 0) history = revised = spliced(history, origin.as_issued);
    if (history.end() != origin.cutoff) throw InputError("there is no row at {}", format_time(origin.cutoff));
    const std::unique_ptr<Model> refitted = fitted_once_ ? nullptr : forecaster_->fit(history);
    Matrix values = (fitted_once_ ? fitted_once_ : refitted)->forecast(history, origin.known_future, plan_->steps);
    if (!plan_->allow_missing && !is_finite(values)) {
      throw TooLittleHistory("the method diverges at {}", format_time(origin.cutoff));
    }
    return values;
  }

  /// Has no errors where the method cannot run.
  [[nodiscard]] Hindcast hindcast(Time cutoff) const {
    Matrix errors;
    try {
      errors = forecast({cutoff});
    } catch (const TooLittleHistory&) {
      return {};
    }
    for (std::size_t variable = 0; variable < errors.cols(); ++variable) {
      Time time = cutoff;
      for (double& value : errors.col(variable)) value = std::abs(value - series_.at(time += series_.step, variable));
    }
    return {step_number(cutoff), std::move(errors)};
  }

  void calibrate(std::span<const Hindcast> hindcasts, std::size_t row, std::size_t variable,
                 std::span<Forecast> forecasts) const {
    IntervalCalibrator calibrator(static_cast<std::int64_t>(row) + 1, plan_->level, plan_->calibration);
    for (const Hindcast& past : hindcasts)
      calibrator.hold({.origin = past.origin, .observed = past.errors(row, variable)});
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      calibrator.advance(settled_step(plan_->origins[i]));
      forecasts[i].half_width(row, variable) = calibrator.half_width();
    }
  }

  [[noreturn]] void refuse_intervals(const Origin& origin) const {
    const auto steps = static_cast<std::int64_t>(plan_->steps) +
                       static_cast<std::int64_t>(IntervalCalibrator::fewest_errors) * plan_->calibration.stride;
    throw TooLittleHistory(
        "the history up to {} is too short for intervals: at this horizon they need {} of observations beyond what the "
        "method needs",
        format_time(origin.cutoff), format_duration(steps * series_.step));
  }

  const Forecaster* forecaster_;
  SeriesView series_;
  const BacktestPlan* plan_;
  std::unique_ptr<Model> fitted_once_;
};

}  // namespace

std::vector<Forecast> backtest(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan) {
  if (plan.origins.empty()) return {};
  if (!std::ranges::is_sorted(plan.origins, {}, &Origin::cutoff)) throw InputError("the cutoffs are out of order");
  return Backtest(forecaster, series, plan).run();
}

}  // namespace terracast
