#include "terracast/evaluate/rolling_model.hpp"

#include <algorithm>
#include <cmath>

#include "station_run.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/registry.hpp"

namespace terracast {
namespace {

constexpr double most_rows = 50e6;

/// The newer values replace the stored ones, except in their first row, whose step they may cover only in part.
void add_newer(StationSeries& record, const StationSeries& newer) {
  const Series& old = record.series;
  const double steps = std::chrono::duration<double>(newer.series.start - old.start) / old.step;
  if (record.months == 0 && steps != std::round(steps)) {
    throw InputError("{} fall between the model's {} steps, which count from {}", newer.label("the readings"),
                     format_duration(old.step), format_time(old.start));
  }
  if (steps > most_rows)
    throw InputError("{} begin over {} steps after the model's; is a year mistyped?", newer.label("the readings"),
                     most_rows);
  const std::int64_t offset = std::llround(steps);
  const std::int64_t end = offset + static_cast<std::int64_t>(newer.series.values.rows());
  Matrix values(std::max(old.values.rows(), static_cast<std::size_t>(std::max<std::int64_t>(end, 0))), old.names.size(),
                missing);
  values.place(old.values, 0);
  for (std::size_t from = 0; from < newer.series.names.size(); ++from) {
    const auto to =
        static_cast<std::size_t>(std::ranges::find(old.names, newer.series.names[from]) - old.names.begin());
    for (std::int64_t row = std::max<std::int64_t>(offset, 0); to < old.names.size() && row < end; ++row) {
      const double value = newer.series.values(static_cast<std::size_t>(row - offset), from);
      double& cell = values(static_cast<std::size_t>(row), to);
      if (std::isnan(cell) || (row > offset && !std::isnan(value))) cell = value;
    }
  }
  record.series.values = std::move(values);
}

}  // namespace

void RollingModel::Station::store(Archive& archive) {
  SavedFits fits = training.saved ? *training.saved : SavedFits{};
  archive("station", training.station)("training", training.series)("targets", training.targets)("months",
                                                                                                 training.months);
  archive("reading_step", training.reading_step)("horizon", fits.horizon)("fits", fits.by_target);
  fits.rows = training.series.values.rows();
  archive.require(fits.rows > 0 && training.targets > 0 && training.targets <= training.series.names.size() &&
                  fits.by_target.size() == training.targets && training.months >= 0 && training.months <= 1200 &&
                  fits.horizon > 0 && fits.horizon <= StationSeries::most_steps_ahead);
  training.saved = std::make_shared<SavedFits>(std::move(fits));
}

void RollingModel::store(Archive& archive) {
  archive("stations", stations);
  archive.require(!stations.empty());
}

RollingModel fit_rolling(std::span<const StationSeries> records, std::span<const SeriesMethod> methods,
                         const RollingPredictOptions& options, const Context& context) {
  const Variant variant{options.method, &named(methods, options.method), options.optimizer};
  std::vector<StationSeries> fitted(records.size());
  std::vector<std::vector<std::string>> reasons(records.size());
  parallel_for(records.size(), context.threads, [&](std::size_t i) {
    const StationSeries& record = records[i];
    RollingOptions common = options.common;
    common.until = record.last_reading(common.until);
    const StationRun run(record, common, context);
    SavedFits fits{run.training_rows(), record.steps_in(options.horizon, "--horizon"),
                   std::vector<Stored>(record.targets)};
    reasons[i].resize(record.targets);
    parallel_for(record.targets, context.threads, [&](std::size_t target) {
      try {
        fits.by_target[target] = run.fit(variant, target, static_cast<std::size_t>(fits.horizon));
      } catch (const TooLittleHistory& error) {
        reasons[i][target] = fmt::format("{}: {}", record.label(record.series.names[target]), error.what());
      }
    });
    if (!std::ranges::contains(reasons[i], "")) return;
    fitted[i] = record;
    fitted[i].series.values = Matrix(record.series.values.view().row_range(0, fits.rows));
    fitted[i].saved = std::make_shared<SavedFits>(std::move(fits));
  });

  RollingModel model;
  std::vector<std::string> failures;
  for (std::size_t i = 0; i < records.size(); ++i) {
    std::ranges::copy_if(reasons[i], std::back_inserter(failures),
                         [](const std::string& reason) { return !reason.empty(); });
    if (fitted[i].saved) model.stations.push_back({std::move(fitted[i])});
  }
  report_failures(failures, !model.stations.empty(), context);
  return model;
}

std::vector<StationSeries> continued(const RollingModel& model, std::span<const StationSeries> newer,
                                     const Context& context) {
  std::vector<StationSeries> records;
  if (newer.empty())
    std::ranges::transform(model.stations, std::back_inserter(records), &RollingModel::Station::training);
  std::vector<std::string> failures;
  for (const StationSeries& record : newer) {
    const auto same = std::ranges::find_if(model.stations, [&](const RollingModel::Station& s) {
      const bool is_unnamed_pair =
          model.stations.size() == 1 && newer.size() == 1 && (record.station.empty() || s.training.station.empty());
      return is_unnamed_pair || s.training.station == record.station;
    });
    if (same == model.stations.end()) {
      failures.push_back(fmt::format("station {}: the model has no such station", quote(record.station)));
      continue;
    }
    add_newer(records.emplace_back(same->training), record);
    records.back().station = record.station;
    for (const std::string& name : std::span(record.series.names).first(record.targets)) {
      if (!std::ranges::contains(same->training.series.names, name))
        failures.push_back(fmt::format("{}: the model has no such variable", record.label(name)));
    }
  }
  report_failures(failures, !records.empty(), context);
  return records;
}

}  // namespace terracast
