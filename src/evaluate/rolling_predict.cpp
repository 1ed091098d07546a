#include <algorithm>
#include <cmath>
#include <numeric>

#include "station_run.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/evaluate/rolling.hpp"
#include "terracast/forecast/interval_calibrator.hpp"

namespace terracast {
namespace {

/// The forecasts of a probe that is always `age` steps late: each cutoff takes those made that much earlier.
Trace delayed(const Trace& trace, std::size_t age, const std::vector<int>& leads) {
  const Matrix blank(trace.value.rows(), leads.size(), missing);
  Trace late{trace.cutoffs, leads, blank, blank};
  const std::size_t kept = blank.rows() - std::min(age, blank.rows());
  late.value.place(trace.value.view().row_range(0, kept), blank.rows() - kept);
  late.scale.place(trace.scale.view().row_range(0, kept), blank.rows() - kept);
  return late;
}

/// The latest reading; but a saved model's training rows, which may end in a gap, are cut only by `until`.
Time cutoff_of(const StationSeries& record, std::optional<Time> until) {
  const Time reading = record.last_reading(until);
  if (!record.saved) return reading;
  return std::max(reading, std::min(record.time(record.saved->rows - 1), until.value_or(Time::max())));
}

class StationForecast {
 public:
  StationForecast(const StationSeries& record, const Variant& variant, const RollingPredictOptions& options,
                  int decimals, const Context& context)
      : record_(&record),
        decimals_(decimals),
        leads_(static_cast<std::size_t>(record.steps_in(options.horizon, "--horizon"))) {
    std::ranges::iota(leads_, 1);
    RollingOptions common = options.common;
    common.until = cutoff_of(record, common.until);
    forecast(StationRun(record, common, context), variant, context);
  }

  Table table;
  std::vector<std::string> notices;
  std::vector<std::string> failures;

 private:
  void forecast(const StationRun& run, const Variant& variant, const Context& context) {
    const SeriesView series = run.series();
    std::vector<std::optional<TargetRun>> runs(record_->targets);
    std::vector<Bands> bands(runs.size());
    std::vector<std::string> reasons(runs.size());
    parallel_for(runs.size(), context.threads, [&](std::size_t target) {
      try {
        runs[target] = run_target(run, variant, target, bands[target]);
      } catch (const TooLittleHistory& error) {
        reasons[target] = error.what();
      }
    });

    std::vector<const Trace*> traces(runs.size());
    for (std::size_t target = 0; target < runs.size(); ++target) {
      const std::string label = record_->label(series.names[target]);
      const std::optional<TargetRun>& done = runs[target];
      if (!done) {
        failures.push_back(fmt::format("{}: {}", label, reasons[target]));
        continue;
      }
      traces[target] = &done->trace;
      add_columns(series.names[target], bands[target], series.size());
      if (!done->report.summary.empty()) notices.push_back(fmt::format("{}: {}", label, done->report.summary));
      if (const std::size_t age = trailing_gap(series.values.col(target)); age > 0) {
        notices.push_back(fmt::format("{}: forecast from its last reading, of {}", label,
                                      format_time(record_->time(series.size() - 1 - age))));
      }
    }
    if (table.columns.empty() || !record_->total) return;
    const std::optional<Trace> total = run.total_of(traces);
    const Bands total_bands = total ? run.total_bands(*total) : Bands{};
    if (total && is_complete(total_bands)) {
      add_columns(record_->total->name, total_bands, series.size());
    } else {
      failures.push_back(
          fmt::format("{}: it needs recent readings of all its parts", record_->label(record_->total->name)));
    }
  }

  TargetRun run_target(const StationRun& run, const Variant& variant, std::size_t target, Bands& bands) const {
    const SeriesView series = run.series();
    const std::size_t age = trailing_gap(series.values.col(target));
    if (age == series.size()) throw TooLittleHistory("there is no reading");
    if (age > leads_.size()) {
      throw TooLittleHistory("its last reading, of {}, is further back than the horizon",
                             format_time(record_->time(series.size() - 1 - age)));
    }
    std::vector<int> own_leads = leads_;
    for (int& lead : own_leads) lead += static_cast<int>(age);
    TargetRun result = run.run(variant, target, own_leads);
    result.trace = delayed(result.trace, age, leads_);
    bands = run.bands(result.trace, target);
    if (!is_complete(bands)) {
      throw TooLittleHistory(
          "the history is too short for intervals: at this horizon they need {} steps of readings beyond what the "
          "method needs",
          leads_.size() + IntervalCalibrator::fewest_errors);
    }
    return result;
  }

  static Numbers last_row(const Matrix& values) {
    Numbers row(values.cols());
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = values.col(k).back();
    return row;
  }

  static bool is_complete(const Bands& bands) { return !has_missing(last_row(bands.lo)); }

  void add_columns(const std::string& name, const Bands& bands, std::size_t rows) {
    if (table.columns.empty()) {
      Times times;
      for (const int lead : leads_) times.push_back(record_->time(rows - 1 + static_cast<std::size_t>(lead)));
      if (!record_->station.empty()) table.columns.push_back({"station", Texts(times.size(), record_->station)});
      table.columns.push_back({"time", std::move(times)});
    }
    table.columns.push_back({name, last_row(bands.value), decimals_});
    table.columns.push_back({name + "_lo", last_row(bands.lo), decimals_});
    table.columns.push_back({name + "_hi", last_row(bands.hi), decimals_});
    if (bands.below.rows() > 0) table.columns.push_back({name + "_p_below", last_row(bands.below), 3});
  }

  const StationSeries* record_;
  int decimals_;
  std::vector<int> leads_;
};

}  // namespace

Table predict_rolling(std::span<const StationSeries> records, std::span<const SeriesMethod> methods,
                      const RollingPredictOptions& options, int decimals, const Context& context) {
  const Variant variant{options.method, &named(methods, options.method), options.optimizer};
  std::vector<std::unique_ptr<StationForecast>> forecasts(records.size());
  parallel_for(records.size(), context.threads, [&](std::size_t i) {
    forecasts[i] = std::make_unique<StationForecast>(records[i], variant, options, decimals, context);
  });
  std::vector<Table> tables;
  std::vector<std::string> failures;
  for (const auto& forecast : forecasts) {
    for (const std::string& notice : forecast->notices) context.notice("{}", notice);
    failures.append_range(forecast->failures);
    if (forecast->table.rows() > 0) tables.push_back(std::move(forecast->table));
  }
  report_failures(failures, !tables.empty(), context);
  return stacked(std::move(tables));
}

}  // namespace terracast
