#include <algorithm>
#include <mutex>

#include "background.hpp"
#include "delay_columns.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/workflows/ztd/physics.hpp"
#include "terracast/workflows/ztd/unb3m.hpp"

namespace terracast::ztd {
namespace {

constexpr std::size_t points_at_once = 1024;

/// A method fitted to the records, which must outlive it.
class Predictor {
 public:
  Predictor(std::span<const Record> records, const Gpt3Source& gpt3, const PredictOptions& options,
            const Context& context)
      : records_(records),
        method_(&named(methods(), options.method)),
        background_(records, climatology_named(base_of(*method_, options.common), gpt3), context.threads),
        critical_(normal_critical(options.common.level)) {
    if (method_->in_space == nullptr) {
      throw InputError("{} only forecasts a station's own delay; add --horizon", method_->name);
    }
    if (records.empty() && !is_climatology()) {
      context.notice("there are no observations, so the result is {} alone", options.common.base);
      method_ = &named(methods(), options.common.base);
    }
    auto stations =
        background_.before(training_end(records, options.common), [](std::size_t) { return true; }, fitted_);
    model_ = method_->in_space(
        std::move(stations),
        {climatology().typical_error(), options.common.optimizer, options.learnt ? &*options.learnt : nullptr},
        context);
  }

  [[nodiscard]] Stored learnt() const { return model_->learnt(); }
  [[nodiscard]] const Climatology& climatology() const { return background_.climatology(); }
  [[nodiscard]] bool is_climatology() const { return !method_->base.empty(); }
  [[nodiscard]] double half_width(const Correction& correction) const {
    return critical_ * std::sqrt(correction.variance);
  }

  /// Calls use(point, atmosphere, correction) for each of the points, from any thread. They are in time order.
  template <class Locate, class When, class Use>
  void run(std::span<const std::size_t> points, const Locate& location_of, const When& time_of, const Use& use,
           const Context& context) const {
    std::vector<std::size_t> screened(records_.size());
    std::size_t uncorrected = 0;
    std::mutex counts;
    parallel_chunks(points.size(), points_at_once, context.threads, [&](std::size_t first, std::size_t count) {
      const auto part = points.subspan(first, count);
      std::vector<Location> locations;
      std::vector<Time> times;
      std::vector<Query> queries;
      for (const std::size_t point : part) {
        queries.push_back({locations.size(), time_of(point)});
        locations.push_back(location_of(point));
        times.push_back(time_of(point));
      }
      const std::vector<Atmosphere> air = climatology().at(locations, times);
      const Corrections corrections = model_->at(as_the_stations_are(std::move(locations)), queries);
      for (std::size_t i = 0; i < part.size(); ++i) use(part[i], air[i], corrections.values[i]);
      const std::scoped_lock lock(counts);
      for (std::size_t i = 0; i < corrections.screened.size(); ++i) screened[fitted_[i]] += corrections.screened[i];
      uncorrected += static_cast<std::size_t>(std::ranges::count(corrections.values, 0.0, &Correction::mean));
    });
    report_screened(records_, screened, context);
    if (uncorrected > 0 && !is_climatology()) {
      context.notice("{} far from all data in space or time got the climatology alone", count_of(uncorrected, "point"));
    }
  }

 private:
  /// The residual models compare heights, so the points' must be of the same kind as the stations'.
  [[nodiscard]] std::vector<Location> as_the_stations_are(std::vector<Location> locations) const {
    for (Location& location : locations) {
      if (is_climatology() || location.orthometric == records_.front().location.orthometric) continue;
      const double undulation = -climatology().orthometric_height({location.lon, location.lat, 0, location.undulation});
      location.height += location.orthometric ? undulation : -undulation;
    }
    return locations;
  }

  std::span<const Record> records_;
  const Method* method_;
  Background background_;
  double critical_;
  std::vector<std::size_t> fitted_;  ///< The record of each fitting station.
  std::unique_ptr<ResidualModel> model_;
};

void add_slant_delays(Table& result, const Table& points, std::span<const Location> locations,
                      const Climatology& climatology) {
  const Numbers& elevation = points.numbers("elevation");
  const Times& times = points.times("time");
  const Numbers& zhd = result.numbers("zhd");
  const Numbers& zwd = result.numbers("zwd");
  const Numbers& hi = result.numbers("ztd_hi");
  TableBuilder table;
  for (std::size_t i = 0; i < locations.size(); ++i) {
    const MappingFactors m =
        niell(locations[i].lat, climatology.orthometric_height(locations[i]), times[i], elevation[i]);
    const double slant = m.hydrostatic * zhd[i] + m.wet * zwd[i];
    const double half_width = m.wet * (hi[i] - zhd[i] - zwd[i]);
    table.row().number("elevation", elevation[i]).number("mfh", m.hydrostatic, 10).number("mfw", m.wet, 10);
    table.number("slant", slant, decimals)
        .number("slant_lo", slant - half_width, decimals)
        .number("slant_hi", slant + half_width, decimals);
  }
  result.columns.append_range(table.finish().columns);
}

void add_weather(Table& result, std::span<const Atmosphere> air) {
  TableBuilder table;
  for (const Atmosphere& a : air) {
    table.row().number("pressure", a.pressure, decimals).number("temp", a.temperature - zero_celsius, decimals);
    table.number("vapour_pressure", a.vapour_pressure, decimals).number("tm", a.mean_temperature, decimals);
  }
  result.columns.append_range(table.finish().columns);
}

}  // namespace

void SavedModel::store(Archive& archive) {
  archive("observations", records)("learnt", learnt);
  archive.require(!records.empty());
}

SavedModel fit(std::vector<Record> records, const Gpt3Source& gpt3, const PredictOptions& options,
               const Context& context) {
  check_options(options);
  if (options.common.step) keep_step(records, *options.common.step, context);
  Stored learnt = Predictor(records, gpt3, options, context).learnt();
  const Time end = training_end(records, options.common);
  for (Record& record : records) {
    record.times.erase(std::ranges::lower_bound(record.times, end), record.times.end());
    record.ztd.resize(record.times.size());
  }
  std::erase_if(records, [](const Record& record) { return record.times.empty(); });
  return {std::move(records), std::move(learnt)};
}

Table predict_at(std::vector<Record> records, const Table& points, bool orthometric, const Gpt3Source& gpt3,
                 const PredictOptions& options, const Context& context) {
  check_options(options);
  if (options.common.step && !records.empty()) keep_step(records, *options.common.step, context);
  const std::vector<Location> locations = locations_of(points, orthometric);
  const Times& times = points.times("time");
  if (const auto empty = std::ranges::find(times, no_time); empty != times.end()) {
    throw InputError("{}: the point has no time", points.where(static_cast<std::size_t>(empty - times.begin())));
  }
  const Numbers pressure = points.numbers_or_missing("pressure");
  const Numbers temperature = points.numbers_or_missing("temp");
  std::vector<std::size_t> order = first_indices(points.rows());
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });

  const Predictor predictor(records, gpt3, options, context);
  DelayColumns delays(points.rows());
  std::vector<Atmosphere> weather(points.rows());
  predictor.run(
      order, [&](std::size_t row) { return locations[row]; }, [&](std::size_t row) { return times[row]; },
      [&](std::size_t row, const Atmosphere& air, const Correction& correction) {
        weather[row] = with_measured(air, locations[row], pressure[row], temperature[row]);
        const double ztd = air.ztd() + correction.mean + (1 - correction.held) * (weather[row].zhd - air.zhd);
        delays.set(row, weather[row], ztd, predictor.half_width(correction));
      },
      context);

  Table result;
  result.columns = {{"station", points.has("station") ? points.texts("station") : Texts(points.rows(), "")},
                    {"time", times}};
  for (const char* name : {"lat", "lon", "height"}) result.columns.push_back({name, points.numbers(name)});
  result.columns.append_range(std::move(delays).finish().columns);
  result.columns.push_back(pressure_sources(pressure));
  if (points.has("elevation")) add_slant_delays(result, points, locations, predictor.climatology());
  if (predictor.is_climatology()) {
    add_weather(result, weather);
    result.columns.append_range(predictor.climatology().extras(locations, times).columns);
  }
  return result;
}

Gridded predict_grid(std::vector<Record> records, const Grid& grid, std::span<const double> heights, bool orthometric,
                     Time time, const Gpt3Source& gpt3, const PredictOptions& options, const Context& context) {
  check_options(options);
  if (options.common.step && !records.empty()) keep_step(records, *options.common.step, context);
  std::vector<std::size_t> nodes;
  for (std::size_t node = 0; node < grid.size(); ++node) {
    if (!std::isnan(heights[node])) nodes.push_back(node);
  }
  if (nodes.empty()) throw InputError("no node has a height; does the terrain cover the region?");
  if (nodes.size() < grid.size()) {
    context.notice("masked {} without a height", count_of(grid.size() - nodes.size(), "node"));
  }
  keep_part(nodes, grid, context.part);

  const Predictor predictor(records, gpt3, options, context);
  DelayColumns delays(grid.size());
  predictor.run(
      nodes,
      [&](std::size_t node) {
        return Location{grid.lon_of(node), grid.lat_of(node), heights[node], missing, orthometric};
      },
      [time](std::size_t) { return time; },
      [&](std::size_t node, const Atmosphere& air, const Correction& correction) {
        delays.set(node, air, air.ztd() + correction.mean, predictor.half_width(correction));
      },
      context);
  Gridded result{grid, std::move(delays).finish(), "Zenith tropospheric delay at " + format_timestamp(time)};
  result.layers.columns.push_back({.name = "height",
                                   .cells = Numbers(heights.begin(), heights.end()),
                                   .decimals = 3,
                                   .unit = "m",
                                   .meaning = orthometric ? "height above the geoid" : "height above the ellipsoid"});
  return result;
}

}  // namespace terracast::ztd
