#include "terracast/workflows/series/series.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "online_blend.hpp"
#include "records.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/forecast/learned.hpp"
#include "terracast/signal/envelope.hpp"

namespace terracast::series {
namespace {

template <auto make>
std::unique_ptr<Forecaster> learner(const MethodSetup& setup) {
  return make(setup.horizon, setup.search.seed);
}

/// Interpolates linearly between the readings, and returns how many values it filled.
std::size_t interpolate(std::span<double> values) {
  std::size_t filled = 0;
  for (std::size_t before = 0, after = 1; after < values.size(); ++after) {
    if (std::isnan(values[after])) continue;
    for (std::size_t i = before + 1; i < after; ++i, ++filled) {
      values[i] = std::lerp(values[before], values[after],
                            static_cast<double>(i - before) / static_cast<double>(after - before));
    }
    before = after;
  }
  return filled;
}

Table decomposed(const StationSeries& record, const DecomposeOptions& options, const Context& context) {
  const std::string label = record.label(record.series.names.front());
  const auto column = record.series.values.col(0).first(record.rows_until(options.until.value_or(Time::max())));
  const auto is_reading = [](double value) { return !std::isnan(value); };
  const auto first = std::ranges::find_if(column, is_reading);
  const Numbers observed(first,
                         first == column.end() ? first : std::ranges::find_last_if(column, is_reading).begin() + 1);
  if (observed.size() < TvfemdOptions::fewest_samples)
    throw TooLittleHistory("{}: a decomposition needs {} steps", label, TvfemdOptions::fewest_samples);
  Numbers signal = observed;
  if (const std::size_t filled = interpolate(signal); filled > 0)
    context.notice("{}: interpolated {}", label, count_of(filled, "missing value"));

  const DecompositionOptions wanted =
      options.tune ? DecompositionOptions{.components = options.decomposition.components} : options.decomposition;
  const TvfemdOptions settings =
      Decomposer(wanted).tuned(signal, static_cast<std::uint64_t>(context.seed), context.threads);
  const Matrix components = tvfemd(signal, settings);
  context.notice("{}: bandwidth {:.3f}, order {}, mean envelope entropy {:.5f}", label, settings.bandwidth,
                 settings.order, envelope_entropy(components));

  Times times(signal.size());
  for (std::size_t row = 0; row < times.size(); ++row)
    times[row] = record.time(static_cast<std::size_t>(first - column.begin()) + row);
  Table table{{{"time", std::move(times)}, {record.series.names.front(), observed}}};
  for (std::size_t c = 0; c < components.cols(); ++c)
    table.columns.push_back({fmt::format("c{}", c + 1), Numbers(std::from_range, components.col(c))});
  return table;
}

}  // namespace

std::span<const SeriesMethod> methods() {
  using enum SeriesMethod::Errors;
  static constexpr std::array all{
      SeriesMethod{"auto", online, [](const MethodSetup&) { return online_blend(); }},
      tvfemd_fln_method,
      SeriesMethod{"ar", held_out, [](const MethodSetup&) { return centred_autoregression(); }},
      SeriesMethod{"lightgbm", held_out, learner<lightgbm_forecaster>},
      SeriesMethod{"lstm", held_out, learner<lstm_forecaster>},
      SeriesMethod{"informer", held_out, learner<informer_forecaster>},
      persistence_method,
  };
  return all;
}

void CommonOptions::describe(OptionSet& options) {
  options.add("column", columns, "The column or columns to use").required();
  options.add("step", step, "Keep the readings on this step; by default their commonest spacing");
}

void CommonOptions::describe_range(OptionSet& options) {
  options.add("min", least, "The least possible value, such as 0 for runoff");
  options.add("max", most, "The greatest possible value");
}

void PredictOptions::describe(OptionSet& options) {
  common.describe(options);
  rolling.describe(options, methods());
  common.describe_range(options);
  options.add("threshold", threshold, "Also give the probability of a value below this");
}

void EvaluateOptions::describe(OptionSet& options) {
  common.describe(options);
  rolling.describe(options, methods());
  common.describe_range(options);
}

void DecomposeOptions::describe(OptionSet& options) {
  common.describe(options);
  decomposition.describe(options);
  options.add("tune", tune, "Choose the bandwidth and order for the least envelope entropy");
  options.add("until", until, "Ignore later observations");
}

Table predict(std::span<const StationRows> stations, const PredictOptions& options, const Context& context,
              const RollingModel* model) {
  check_options(options);
  std::vector<StationSeries> records = records_of(stations, options.common, context, model);
  for (StationSeries& record : records) record.threshold = options.threshold.value_or(missing);
  return predict_rolling(records, methods(), options.rolling, decimals_for(records), context);
}

RollingModel fit(std::span<const StationRows> stations, const PredictOptions& options, const Context& context) {
  check_options(options);
  return fit_rolling(records_of(stations, options.common, context), methods(), options.rolling, context);
}

RollingResults evaluate(std::span<const StationRows> stations, const EvaluateOptions& options, const Context& context) {
  check_options(options);
  const std::vector<StationSeries> records = records_of(stations, options.common, context);
  RollingResults done = evaluate_rolling(records, methods(), options.rolling, 1, "", context);
  done.decimals = decimals_for(records);
  for (Column& column : done.results.scores.columns) {
    if (column.name.ends_with("mae") || column.name.ends_with("rmse") || column.name == "bias")
      column.decimals = done.decimals;
  }
  return done;
}

Table decompose(std::span<const StationRows> stations, const DecomposeOptions& options, const Context& context) {
  check_options(options);
  if (options.common.columns.size() > 1) throw InputError("--column: decompose takes one column");
  std::vector<StationRows> tables;
  for (const StationSeries& record : records_of(stations, options.common, context))
    tables.push_back({record.station, decomposed(record, options, context)});
  context.notice("every component depends on later values: do not train a forecast on them");
  return stacked(std::move(tables));
}

}  // namespace terracast::series
