#include "terracast/evaluate/backtest.hpp"

#include <utility>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

double observed_at(std::span<const double> observed, std::int64_t row) {
  return row >= 0 && std::cmp_less(row, observed.size()) ? observed[static_cast<std::size_t>(row)] : missing;
}

Issued forecast_at(const Trace& trace, std::size_t row, std::size_t column) {
  const double value = trace.value(row, column);
  return {.origin = trace.cutoffs[row].row,
          .centre = value,
          .scale = trace.scale.rows() > 0 ? trace.scale(row, column) : 1,
          .estimate = value};
}

}  // namespace

void walk_through(Walk& walk, SeriesView series, const std::function<Origin(std::size_t)>& origin_at, std::size_t first,
                  std::size_t count, std::span<Trace> traces) {
  std::vector<Estimate> estimates(traces.size() * traces.front().leads.size());
  for (std::size_t row = first; row < first + count; ++row) {
    const Origin origin = origin_at(row);
    SeriesView history = series.until(origin.cutoff);
    Series revised;
    if (origin.as_issued.values.rows() > 0) history = revised = spliced(history, origin.as_issued);
    if (history.end() != origin.cutoff) throw InputError("there is no row at {}", format_time(origin.cutoff));
    walk.advance(history, origin.known_future, estimates);
    auto estimate = estimates.begin();
    for (Trace& trace : traces) {
      for (std::size_t column = 0; column < trace.leads.size(); ++column, ++estimate) {
        trace.value(row, column) = estimate->value;
        if (trace.scale.rows() > 0) trace.scale(row, column) = estimate->scale;
      }
    }
  }
}

void IntervalRule::learn_until(std::int64_t settled) {
  for (const Issued& verified : calibrator_.advance(settled)) learn(verified);
}

std::vector<Band> replay(const Trace& trace, std::size_t column, std::span<const double> observed, IntervalRule& rule,
                         const Trace* teacher) {
  const auto hold = [&](Issued forecast) {
    forecast.observed = observed_at(observed, forecast.origin + trace.leads[column]);
    rule.hold(forecast);
  };
  for (std::size_t row = 0; teacher != nullptr && row < teacher->cutoffs.size(); ++row)
    hold(forecast_at(*teacher, row, column));

  std::vector<Band> bands(trace.cutoffs.size());
  for (std::size_t row = 0; row < bands.size(); ++row) {
    const std::int64_t settled = trace.cutoffs[row].settled;
    rule.learn_until(settled);
    Issued forecast = forecast_at(trace, row, column);
    bands[row] = rule.issue(forecast, observed_at(observed, settled));
    if (teacher == nullptr) hold(forecast);
  }
  return bands;
}

}  // namespace terracast
