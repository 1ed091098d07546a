#include "ozone.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "terracast/core/text.hpp"
#include "terracast/report/evaluation.hpp"

namespace terracast::report {
namespace {

constexpr auto unit = "µg/m³";
constexpr auto ozone_label = "8-hour maximum (µg/m³)";
constexpr std::size_t days_shown = 30;

/// The usual order of index colours, in shades that mostly darken with the class; the legend names them too.
std::string index_colour(double index, std::string_view rule) {
  static constexpr std::array colours{"#9eff91", "#ffc905", "#ff8205", "#f02200", "#890997", "#640015"};
  const double band = rule == "eu" ? index - 1 : std::min(std::ceil(index / 50) - 1, 4.0);
  return colours[static_cast<std::size_t>(std::clamp(band, 0.0, 5.0))];
}

/// China's classes in English, since not every reader has the font. The table keeps their own names.
std::string class_name(const std::string& name) {
  static const std::map<std::string, std::string> english{{"优", "excellent"},
                                                          {"良", "good"},
                                                          {"轻度污染", "lightly polluted"},
                                                          {"中度污染", "moderately polluted"},
                                                          {"重度污染", "heavily polluted"}};
  return english.contains(name) ? english.at(name) : name;
}

std::string chance_text(double p) {
  if (p < 0.005) return "<1%";
  return p > 0.995 ? ">99%" : fmt::format("{:.0f}%", 100 * p);
}

Guide limit_guide(double limit) { return {limit, fmt::format("limit, {:.0f}", limit)}; }

Figure next_days(const Table& forecast, const ozone::Rule& rule, const ozone::PredictOptions& options) {
  Plot values = time_plot("Ozone and its index class", ozone_label);
  values.guides = {limit_guide(rule.limit)};
  Plot chances = time_plot("Probability of exceeding the limit", "Probability (%)");
  chances.y.most = 112;
  chances.layers = {{.mark = Mark::bars, .name = options.method, .in_legend = false}};
  for (std::size_t row = 0; row < forecast.rows(); ++row) {
    const std::string name = class_name(forecast.texts("aqi_class")[row]);
    const double day = seconds(forecast.times("time")[row]);
    if (!std::ranges::contains(values.layers, name, &Layer::name)) {
      values.layers.push_back(
          {.mark = Mark::bars, .name = name, .colour = index_colour(forecast.numbers("aqi")[row], rule.name)});
    }
    Layer& bars = *std::ranges::find(values.layers, name, &Layer::name);
    bars.x.push_back(day);
    bars.y.push_back(forecast.numbers("o3")[row]);
    bars.lo.push_back(forecast.numbers("o3_lo")[row]);
    bars.hi.push_back(forecast.numbers("o3_hi")[row]);
    chances.layers[0].x.push_back(day);
    chances.layers[0].y.push_back(100 * forecast.numbers("p_exceed")[row]);
    chances.layers[0].labels.push_back(chance_text(forecast.numbers("p_exceed")[row]));
  }
  return {"The next days",
          fmt::format("Whiskers are {:g}% intervals.", 100 * options.common.level),
          {std::move(values), std::move(chances)}};
}

Figure scatter(const Study& study) {
  Figure figure{"Observed against predicted", "At the shortest lead. A perfect forecast lies on the diagonal."};
  double most = 0;
  for (const Trial* trial : study.trials_of("o3")) {
    Layer points{.mark = Mark::points, .name = trial->method, .in_legend = false};
    const int lead = shortest_lead(*trial);
    for (const Prediction& p : trial->predictions) {
      if (p.lead != lead) continue;
      points.x.push_back(p.observed);
      points.y.push_back(p.value);
      points.labels.push_back(format_date(p.time));
      most = std::max({most, p.observed, p.value});
    }
    figure.plots.push_back({.title = trial->method,
                            .x = {with_unit("Observed", unit)},
                            .y = {with_unit("Predicted", unit)},
                            .layers = {std::move(points)},
                            .equal_scales = true});
  }
  for (Plot& plot : figure.plots) plot.layers.push_back({.x = {0, most}, .y = {0, most}, .colour = observed_colour});
  return figure;
}

Figure reliability(const ozone::Evaluated& evaluated) {
  constexpr std::size_t bins = 5;
  Plot plot{.title = fmt::format("Exceeding {:.0f} {}", evaluated.limit, unit),
            .x = {"Forecast probability (%)"},
            .y = {"Observed frequency (%)"},
            .layers = {{.name = "", .x = {0, 100}, .y = {0, 100}, .colour = observed_colour}},
            .equal_scales = true};
  for (const auto& [trial, chances] : std::views::zip(evaluated.results.predictions.trials, evaluated.p_exceed)) {
    struct Bin {
      double count = 0;
      double forecast = 0;
      double exceeded = 0;
    };
    std::array<Bin, bins> sums{};
    for (const auto& [prediction, p] : std::views::zip(trial.predictions, chances)) {
      if (std::isnan(p)) continue;
      Bin& bin = sums[std::min(static_cast<std::size_t>(p * bins), bins - 1)];
      ++bin.count;
      bin.forecast += p;
      bin.exceeded += prediction.observed > evaluated.limit ? 1 : 0;
    }
    Layer line{.mark = Mark::line_and_points, .name = trial.method};
    for (const Bin& bin : sums) {
      if (bin.count < 5) continue;
      line.x.push_back(100 * bin.forecast / bin.count);
      line.y.push_back(100 * bin.exceeded / bin.count);
      line.labels.push_back(fmt::format("{} forecasts", bin.count));
    }
    if (!line.x.empty()) plot.layers.push_back(std::move(line));
  }
  return {
      "Reliability of the probabilities",
      "Forecasts of all leads in five bins; one with fewer than five is left out. Reliable probabilities lie on the "
      "diagonal. Point at a marker for its count.",
      {std::move(plot)}};
}

}  // namespace

Page ozone_forecast(const ozone::Observations& observations, std::string_view rule_name,
                    const ozone::Predicted& predicted, const ozone::PredictOptions& options) {
  const Table& forecast = predicted.table;
  const ozone::Rule rule = ozone::rule_named(rule_name, options.common.limit);
  const Times& days = forecast.times("time");
  const Numbers& chances = forecast.numbers("p_exceed");
  Page page{forecast.has("station") ? "Ozone forecast for " + forecast.texts("station")[0] : "Ozone forecast"};
  page.answer = fmt::format("For {}, {} forecasts an 8-hour maximum of {}: {}.", format_date(days.front()),
                            options.method, forecast_text(forecast, "o3", 0, unit, options.common.level),
                            class_name(forecast.texts("aqi_class")[0]));
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(chances) - chances.begin());
  page.answer += fmt::format(
      " The probability of exceeding {:.0f} {} is {}{}.", rule.limit, unit, chance_text(chances[0]),
      worst == 0 ? "" : fmt::format(", and {} on {}", chance_text(chances[worst]), format_date(days[worst])));

  const ozone::Record record = ozone::make_record(observations, ozone::rule_named(rule_name), 24, options.common.lat);
  Times times;
  for (std::size_t day = record.days() - std::min(record.days(), days_shown); day < record.days(); ++day) {
    times.push_back(record.time(day));
  }
  Plot recent = time_plot("Observed and forecast", ozone_label);
  recent.y.from_zero = true;
  recent.guides = {limit_guide(rule.limit)};
  recent.layers = {observed_line(times, std::span(record.ozone).last(times.size())),
                   forecast_line(options.method, forecast, "o3")};
  page.figures = {next_days(forecast, rule, options),
                  {"The last month", "", {std::move(recent)}, true},
                  ozone_diagnostics(predicted.training.diagnostics)};
  page.tables.push_back({"Forecast", forecast, "Ozone in µg/m³."});
  return page;
}

Page ozone_evaluation(const ozone::Observations& observations, std::string_view rule, const ozone::Outlook& outlook,
                      const ozone::Evaluated& evaluated, const ozone::EvaluateOptions& options,
                      const Context& context) {
  const Study study{&evaluated.results.predictions, "persistence", [](const std::string&) { return Unit{unit}; }};
  Page page = verdict_page("Ozone: methods on the test days", study, evaluated.results.scores);
  const Trial& first = *study.trials_of("o3").front();
  const bool is_hindcast = first.method.contains("(hindcast)");
  if (is_hindcast) page.cautions.emplace_back("Look-ahead: this is a hindcast, whose models learnt from later days.");
  ozone::Diagnostics diagnostics = evaluated.training.diagnostics;
  if (diagnostics.stations.empty()) {
    const ozone::Record record =
        ozone::make_record(observations, ozone::rule_named(rule), options.issue_hour, options.common.lat);
    diagnostics =
        ozone::diagnose(record, options.known_weather ? ozone::observed_outlook() : outlook, evaluated.training.days,
                        options.common.fit.smooth, static_cast<std::uint64_t>(context.seed));
  }
  Figure series = series_against_methods(study, std::array{0U});
  for (Plot& plot : series.plots) plot.guides = {limit_guide(evaluated.limit)};
  page.figures = {errors_by_lead(study),
                  gain_by_lead(study),
                  std::move(series),
                  scatter(study),
                  error_histograms(study),
                  reliability(evaluated),
                  causal_beside_look_ahead(study),
                  ozone_diagnostics(std::move(diagnostics))};
  return page;
}

}  // namespace terracast::report
