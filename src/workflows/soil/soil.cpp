#include "terracast/workflows/soil/soil.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "blend.hpp"
#include "records.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast::soil {
namespace {

std::vector<StationSeries> records_for(const RollingModel& model, std::span<const StationRows> stations,
                                       const Context& context) {
  for (const auto& [record] : model.stations) {
    const std::vector<std::string>& names = record.series.names;
    if (names.size() != record.targets + 2 || record.months != 0 || record.series.step < std::chrono::minutes{10} ||
        one_day % record.series.step != Duration::zero()) {
      throw InputError("the saved model is damaged: its series is not one of soil");
    }
  }
  const CommonOptions options{.step = model.stations.front().training.series.step};
  std::vector<StationSeries> records = continued(
      model, stations.empty() ? std::vector<StationSeries>{} : records_of(stations, options, context), context);
  for (StationSeries& record : records) record.range = moisture_range;
  return records;
}

void require_past_rain(const StationSeries& record, std::string_view flag) {
  if (std::ranges::all_of(record.series.values.col(record.targets), [](double mm) { return std::isnan(mm); })) {
    throw InputError("{}: {} is missing; the input needs past rain to learn what it does to the soil", flag,
                     record.label("precip"));
  }
}

/// Returns how many steps after the last reading the forecast covers.
std::size_t add_weather(StationSeries& record, const Table& weather, std::optional<Time> until, std::size_t steps) {
  const Table own = rows_of_station(weather, record.station);
  if (own.rows() == 0) return 0;
  require_past_rain(record, "--weather");

  return use_forecast_rain(record, own, record.last_reading(until), steps);
}

}  // namespace

std::span<const SeriesMethod> methods() {
  static constexpr std::array all{
      SeriesMethod{"auto", SeriesMethod::Errors::online, [](const MethodSetup&) { return bucket_blend(); }},
      tvfemd_fln_method,
      persistence_method,
  };
  return all;
}

void CommonOptions::describe_step(OptionSet& options) {
  options.add("step", step, "Time between forecasts; by default 6h, or the readings' own if that is longer");
}

void CommonOptions::describe(OptionSet& options) {
  describe_step(options);
  options.add("root_depth", root_depth, "Depth of the root zone in cm, for its storage; by default the deepest probe's")
      .between(1, 1000);
}

void PredictOptions::describe(OptionSet& options) {
  rolling.describe(options, methods());
  common.describe(options);
  options.add("threshold", threshold, "Also give the probability that moisture is below this, in m3/m3").between(0, 1);
}

void PredictOptions::describe_fit(OptionSet& options) {
  rolling.describe(options, methods());
  common.describe_step(options);
}

void EvaluateOptions::describe(OptionSet& options) {
  rolling.describe(options, methods());
  common.describe(options);
  options.add("known_weather", known_weather,
              "Let the observed rain stand in for a forecast; the scores are an upper bound");
}

Table predict(std::span<const StationRows> stations, const Table& weather, const PredictOptions& options,
              const Context& context, const RollingModel* model) {
  check_options(options);
  const std::optional<Time> until = options.rolling.common.until;
  std::vector<StationSeries> records =
      model == nullptr ? records_of(stations, options.common, context) : records_for(*model, stations, context);
  report_problems(records, until, context);
  const auto steps = static_cast<std::size_t>(records.front().steps_in(options.rolling.horizon, "--horizon"));
  bool uses_weather = false;
  for (StationSeries& record : records) {
    record.threshold = options.threshold.value_or(missing);
    record.total = storage_of(record, options.common.root_depth);
    if (weather.rows() == 0) continue;
    const std::size_t covered = add_weather(record, weather, until, steps);
    uses_weather = uses_weather || covered > 0;
    if (covered == 0) record.known_future = nullptr;
    if (covered < steps)
      context.notice("{} covers {} of the {} after {}; no rain is assumed in the others",
                     record.label("the weather forecast"), covered, count_of(steps, "step"),
                     format_time(record.last_reading(until)));
  }
  if (weather.rows() > 0 && !uses_weather) {
    throw InputError("{} has no forecast for the time after the last reading, {}{}", weather.source(),
                     format_time(records.front().last_reading(until)),
                     weather.has("issued") ? ", that was issued by then" : "");
  }
  if (uses_weather && options.rolling.method != "auto")
    context.notice("{} does not use the weather", options.rolling.method);
  if (uses_weather && !weather.has("issued")) {
    context.notice(
        "the intervals take the forecast rain as right; an archive with an issued column lets them learn its errors");
  }
  Table table = predict_rolling(records, methods(), options.rolling, decimals, context);
  std::ranges::stable_partition(table.columns,
                                [](const Column& column) { return !column.name.starts_with("storage"); });
  return table;
}

RollingModel fit(std::span<const StationRows> stations, const PredictOptions& options, const Context& context) {
  check_options(options);
  const std::vector<StationSeries> records = records_of(stations, options.common, context);
  report_problems(records, options.rolling.common.until, context);
  return fit_rolling(records, methods(), options.rolling, context);
}

RollingResults evaluate(std::span<const StationRows> stations, const Table& weather, const EvaluateOptions& options,
                        const Context& context) {
  check_options(options);
  if (weather.rows() > 0 && options.known_weather) throw InputError("give --weather or --known-weather, not both");
  if (weather.rows() > 0 && !weather.has("issued")) {
    throw InputError("{} has no issued column, so nothing says what was known at each cutoff; see also --known-weather",
                     weather.source());
  }
  std::vector<StationSeries> records = records_of(stations, options.common, context);
  report_problems(records, options.rolling.common.until, context);
  for (StationSeries& record : records) {
    if (options.common.root_depth) record.total = storage_of(record, options.common.root_depth);
    if (weather.rows() > 0) add_weather(record, weather, options.rolling.common.until, 0);
    if (weather.rows() > 0 && !record.known_future)
      context.notice("{} is missing", record.label("the weather forecast"));
    if (!options.known_weather) continue;
    require_past_rain(record, "--known-weather");
    use_observed_rain(record);
  }
  if (options.known_weather)
    context.notice("the observed rain stands in for a forecast, so the scores are an upper bound");
  RollingEvaluateOptions rolling = options.rolling;
  if (rolling.leads.empty()) rolling.leads = {{1}, {one_day}, {3 * one_day}, {7 * one_day}};
  return evaluate_rolling(records, methods(), rolling, 100, "vol%", context);
}

}  // namespace terracast::soil
