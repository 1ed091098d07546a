#include "records.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "terracast/core/error.hpp"
#include "terracast/core/resample.hpp"
#include "terracast/core/soil_columns.hpp"

namespace terracast::soil {
namespace {

Duration step_of(std::span<const StationRows> stations, const CommonOptions& options) {
  constexpr Duration usual = std::chrono::hours{6};
  Duration coarsest{1};
  for (const StationRows& station : stations) {
    if (station.rows.rows() > 1) coarsest = std::max(coarsest, usual_step(station.rows.times("time")));
  }
  const Duration step = options.step.value_or(usual % coarsest == Duration::zero() ? usual : coarsest);
  if (step < std::chrono::minutes{10} || one_day % step != Duration::zero()) {
    throw InputError("the step, {}, must divide a day and be at least 10min; set it with --step",
                     format_duration(step));
  }
  if (step % coarsest != Duration::zero()) {
    throw InputError("--step: the readings are {} apart, which does not divide {}", format_duration(coarsest),
                     format_duration(step));
  }
  return step;
}

std::vector<Resampled> depths_of(const Table& rows, const Context& context) {
  std::map<double, std::string> by_depth;
  for (const Column& column : rows.columns) {
    const auto depth = moisture_depth(column.name);
    if (!depth) continue;
    if (std::ranges::all_of(rows.numbers(column.name), [](double value) { return std::isnan(value); })) {
      context.notice("left out {}, which has no reading", column.name);
    } else {
      by_depth[*depth] = column.name;
    }
  }
  std::vector<Resampled> depths;
  for (const auto& [depth, name] : by_depth) depths.push_back({name});
  return depths;
}

}  // namespace

std::vector<StationSeries> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                                      const Context& context) {
  const Duration step = step_of(stations, options);
  std::vector<StationSeries> records;
  for (const auto& [name, rows] : stations) {
    Context own = context;
    own.on_notice = [&](const std::string& text) { context.notice("{}{}{}", name, name.empty() ? "" : ": ", text); };
    std::vector<Resampled> columns = depths_of(rows, own);
    const std::size_t depths = columns.size();
    if (depths == 0) {
      own.notice("there is no soil moisture in {}", rows.source());
      continue;
    }
    columns.insert(columns.end(), {{"precip", Resampled::By::sum}, {"temp", Resampled::By::mean}});
    records.push_back({.station = name,
                       .series = on_steps(rows, columns, step, own),
                       .targets = depths,
                       .reading_step = usual_step(rows.times("time")),
                       .range = {0, 1}});
  }
  if (records.empty()) throw InputError("the input has no soil-moisture reading");
  return records;
}

StationSeries::Total storage_of(const StationSeries& record, std::optional<double> root_depth) {
  const auto depth = [&](std::size_t target) { return moisture_depth(record.series.names[target]).value_or(0); };
  const double bottom = root_depth.value_or(depth(record.targets - 1));
  StationSeries::Total storage{"storage", "mm", {}};
  double top = 0;
  for (std::size_t target = 0; target < record.targets; ++target) {
    const double base =
        target + 1 == record.targets ? bottom : std::min(bottom, (depth(target) + depth(target + 1)) / 2);
    storage.weights.push_back(10 * (base - top));
    top = base;
  }
  return storage;
}

}  // namespace terracast::soil
