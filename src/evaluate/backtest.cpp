#include "terracast/evaluate/backtest.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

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
    const std::vector<std::vector<Time>> past = calibration_origins();
    std::vector<Forecast> forecasts(origins.size());
    std::vector<std::vector<Hindcast>> batches(past.size());
    parallel_for(origins.size() + past.size(), plan_->threads, [&](std::size_t i) {
      if (i < origins.size()) {
        forecasts[i] = {origins[i].cutoff, forecast(origins[i]), {}};
      } else {
        batches[i - origins.size()] = hindcasts_from(past[i - origins.size()]);
      }
    });
    const std::vector<Hindcast> hindcasts(std::from_range, batches | std::views::join | std::views::as_rvalue);

    for (Forecast& forecast : forecasts) forecast.half_width = Matrix(plan_->steps, forecast.value.cols());
    parallel_chunks(plan_->steps, 2, plan_->threads, [&](std::size_t first, std::size_t count) {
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

  /// In batches that may share a fit. Each begins at a place fixed in absolute time, whatever the plan's origins.
  [[nodiscard]] std::vector<std::vector<Time>> calibration_origins() const {
    const Calibration& calibration = plan_->calibration;
    const std::int64_t span = std::max<std::int64_t>(1, calibration.refit / calibration.stride) * calibration.stride;
    const std::int64_t first_step = step_number(series_.start);
    std::vector<std::vector<Time>> batches;
    auto next_origin = plan_->origins.begin();
    for (std::int64_t start = (first_step / span - 1) * span; start <= step_number(series_.end()); start += span) {
      while (next_origin != plan_->origins.end() && settled_step(*next_origin) <= start) ++next_origin;
      if (next_origin == plan_->origins.end()) break;
      if (start + span - calibration.stride <= settled_step(*next_origin) - calibration.memory) continue;
      const std::int64_t end =
          std::min({start + span, settled_step(plan_->origins.back()), step_number(series_.end()) + 1});
      batches.emplace_back();
      for (std::int64_t step = start; step < end; step += calibration.stride) {
        if (step >= first_step) batches.back().push_back(series_.time(static_cast<std::size_t>(step - first_step)));
      }
    }
    return batches;
  }

  [[nodiscard]] std::shared_ptr<const Model> fit(SeriesView history) const {
    return fitted_once_ ? fitted_once_ : forecaster_->fit(history);
  }

  [[nodiscard]] Matrix forecast(const Model& model, SeriesView history, SeriesView known_future) const {
    Matrix values = model.forecast(history, known_future, plan_->steps);
    if (!plan_->allow_missing && !is_finite(values)) {
      throw TooLittleHistory("the method diverges at {}", format_time(history.end()));
    }
    return values;
  }

  [[nodiscard]] Matrix forecast(const Origin& origin) const {
    SeriesView history = series_.until(origin.cutoff);
    Series revised;
    if (origin.as_issued.values.rows() > 0) history = revised = spliced(history, origin.as_issued);
    if (history.end() != origin.cutoff) throw InputError("there is no row at {}", format_time(origin.cutoff));
    return forecast(*fit(history), history, origin.known_future);
  }

  /// Leaves out the cutoffs at which the method cannot run.
  [[nodiscard]] std::vector<Hindcast> hindcasts_from(std::span<const Time> cutoffs) const {
    std::vector<Hindcast> hindcasts;
    std::shared_ptr<const Model> model;
    std::size_t serves_until = 0;  // In rows of history.
    for (const Time cutoff : cutoffs) {
      const SeriesView history = series_.until(cutoff);
      try {
        if (history.size() > serves_until) {
          model = fit(history);
          serves_until = history.size() + history.size() / Calibration::history_per_age;
        }
        hindcasts.emplace_back(step_number(cutoff), errors_of(forecast(*model, history, {}), history.size()));
      } catch (const TooLittleHistory&) {
        serves_until = 0;
      }
    }
    return hindcasts;
  }

  /// Of a forecast of the rows from `first` on.
  [[nodiscard]] Matrix errors_of(Matrix values, std::size_t first) const {
    for (std::size_t variable = 0; variable < values.cols(); ++variable) {
      const auto observed = series_.values.col(variable).subspan(first);
      for (std::size_t row = 0; row < values.rows(); ++row)
        values(row, variable) = row < observed.size() ? std::abs(values(row, variable) - observed[row]) : missing;
    }
    return values;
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
  std::shared_ptr<const Model> fitted_once_;
};

}  // namespace

std::vector<Forecast> backtest(const Forecaster& forecaster, SeriesView series, const BacktestPlan& plan) {
  if (plan.origins.empty()) return {};
  if (!std::ranges::is_sorted(plan.origins, {}, &Origin::cutoff)) throw InputError("the cutoffs are out of order");
  return Backtest(forecaster, series, plan).run();
}

}  // namespace terracast
