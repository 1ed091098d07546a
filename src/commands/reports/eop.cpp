#include "eop.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/core/series.hpp"
#include "terracast/core/text.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/report/evaluation.hpp"

namespace terracast::report {
namespace {

constexpr double milli = 1000;
constexpr std::size_t days_shown = 866;  // Two Chandler wobbles.

Unit unit_of(const std::string& variable) { return {variable == "ut1_utc" || variable == "lod" ? "ms" : "mas", milli}; }

std::string name_of(const std::string& variable) {
  static const std::map<std::string, std::string> names{{"x", "Pole x"},          {"y", "Pole y"},
                                                        {"ut1_utc", "UT1−UTC"},   {"lod", "Length of day"},
                                                        {"dx", "Pole offset dX"}, {"dy", "Pole offset dY"}};
  return names.at(variable);
}

/// One method's rows in time order; `--at` may give them in any.
Table rows_of(const Table& forecast, const std::string& method) {
  return in_time_order(rows_with(forecast, "method", method), {});
}

Layer path(std::string name, const Numbers& x, const Numbers& y, Mark mark) {
  return {.mark = mark, .name = std::move(name), .x = scaled(x, milli), .y = scaled(y, milli)};
}

Plot pole_path(SeriesView pole, const Table& forecast, const eop::PredictOptions& options) {
  Plot plot{.title = "Path of the pole", .x = {"x (mas)"}, .y = {"y (mas)"}, .equal_scales = true};
  const Numbers x(std::from_range, pole.values.col(0));
  const Numbers y(std::from_range, pole.values.col(1));
  plot.layers.push_back(path("observed since " + format_date(pole.start), x, y, Mark::line));
  plot.layers.back().colour = observed_colour;
  for (std::size_t row = 0; row < pole.size(); ++row) plot.layers.back().labels.push_back(format_date(pole.time(row)));
  for (const std::string& method : options.methods) {
    const Table rows = rows_of(forecast, method);
    plot.layers.push_back(
        path(method, rows.numbers("x"), rows.numbers("y"), options.at.empty() ? Mark::line : Mark::points));
    std::ranges::transform(rows.times("time"), std::back_inserter(plot.layers.back().labels), format_time);
  }
  plot.layers.push_back(path("last observed, " + format_date(pole.end()), {x.back()}, {y.back()}, Mark::points));
  plot.layers.back().colour = observed_colour;
  return plot;
}

Plot quantity(SeriesView history, std::size_t column, const Table& forecast, const eop::PredictOptions& options) {
  const std::string& variable = history.names[column];
  Plot plot = time_plot(name_of(variable), with_unit(variable, unit_of(variable).name));
  Times times;
  for (std::size_t row = 0; row < history.size(); ++row) times.push_back(history.time(row));
  plot.layers.push_back(observed_line(times, scaled(Numbers(std::from_range, history.values.col(column)), milli)));
  for (const std::string& method : options.methods) {
    Layer line = forecast_line(method, rows_of(forecast, method), variable, milli);
    if (!options.at.empty()) line.mark = Mark::points;
    if (!line.x.empty()) plot.layers.push_back(std::move(line));
  }
  return plot;
}

std::string forecast_answer(Table rows, Time cutoff, const eop::PredictOptions& options) {
  for (Column& column : rows.columns) {
    if (auto* cells = std::get_if<Numbers>(&column.cells)) *cells = scaled(*cells, milli);
  }
  const std::size_t last = rows.rows() - 1;
  std::string values;
  for (const std::string name : {"x", "y", "ut1_utc", "dx", "dy"}) {
    if (std::isnan(rows.numbers_or_missing(name)[last]) || (name.starts_with('d') && rows.has("x"))) continue;
    values += fmt::format("{}{} = {}", values.empty() ? "" : ", ", name == "ut1_utc" ? "UT1−UTC" : name,
                          forecast_text(rows, name, last, unit_of(name).name, options.level));
  }
  return fmt::format("For {}, {} gives {}. The last observation is of {}.", format_time(rows.times("time")[last]),
                     options.methods.front(), values, format_date(cutoff));
}

/// The days of `ls-ar[window=1460d]`, if that is the label's only mark.
std::optional<double> window_of(std::string_view method) {
  constexpr std::string_view mark = "[window=";
  method.remove_prefix(family_of(method).size());
  if (!method.starts_with(mark) || !method.ends_with("d]")) return std::nullopt;
  return parse_number(method.substr(mark.size(), method.size() - mark.size() - 2));
}

Figure window_study(const Study& study) {
  Figure figure{"Window length", "Mean absolute error over all leads, against the length of history that was fitted."};
  for (const std::string& variable : study.variables()) {
    std::map<std::string, std::map<double, Score>> scores;
    for (const Trial* trial : study.trials_of(variable)) {
      const auto days = window_of(trial->method);
      if (!days) continue;
      Score& score = scores[std::string(family_of(trial->method))][*days];
      for (const Prediction& prediction : trial->predictions) score.add(prediction);
    }
    Plot plot{variable, {"Window (years)"}, {with_unit("Mean absolute error", unit_of(variable).name)}};
    for (const auto& [method, by_window] : scores) {
      plot.layers.push_back({.mark = Mark::line_and_points, .name = method});
      for (const auto& [days, score] : by_window) {
        plot.layers.back().x.push_back(days / 365);
        plot.layers.back().y.push_back(milli * score.mae());
      }
    }
    if (!plot.layers.empty()) figure.plots.push_back(std::move(plot));
  }
  return figure;
}

}  // namespace

Page eop_forecast(const eop::Orientation& observed, const Table& forecast, const eop::PredictOptions& options) {
  const SeriesView pole = observed[eop::Group::pole].view().last(days_shown);
  Page page{"Earth orientation forecast",
            forecast_answer(rows_of(forecast, options.methods.front()), pole.end(), options)};
  if (forecast.has("x")) {
    page.figures.push_back({"The pole",
                            "x points along the Greenwich meridian and y along 90°W. One mas is 3.1 cm on the ground.",
                            {pole_path(pole, forecast, options)}});
  }
  Figure quantities{"Each quantity", fmt::format("Bands are {:g}% intervals. Drag to zoom.", 100 * options.level)};
  const auto days = static_cast<std::size_t>(std::max(2 * options.horizon / one_day, Duration::rep{60}));
  for (const eop::Group group : eop::groups) {
    if (!forecast.has(eop::columns_of(group).front())) continue;
    for (const std::size_t column : {0UZ, 1UZ}) {
      quantities.plots.push_back(quantity(observed[group].view().last(days), column, forecast, options));
    }
  }
  page.figures.push_back(std::move(quantities));
  page.tables.push_back({"Forecast", forecast, "In arcsec and s."});
  return page;
}

Page eop_evaluation(const Results& results) {
  const Study study{&results.predictions, std::string(eop::baseline), unit_of};
  Page page = verdict_page("Earth orientation: methods on past cutoffs", study, results.scores);
  page.figures = {window_study(study), errors_by_lead(study), gain_by_lead(study), causal_beside_look_ahead(study)};
  return page;
}

}  // namespace terracast::report
