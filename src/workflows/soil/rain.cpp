#include <algorithm>
#include <cmath>

#include "records.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/resample.hpp"
#include "terracast/core/weather_forecasts.hpp"

namespace terracast::soil {
namespace {

WeatherForecasts observed_rain(const StationSeries& record) {
  return WeatherForecasts(copy_of(record.series.view().variables(record.targets, 1)));
}

/// One forecast's water on the steps of `grid`. A row's amount is spread over the interval that ends at its time, or,
/// for plain dates beside readings that have a time of day, over that day. Between sparse rows nothing falls.
Series water_on_steps(Table rows, SeriesView grid, Duration reading_step) {
  rows = in_time_order(std::move(rows), {});
  const Times& times = rows.times("time");
  const bool are_dates = std::ranges::all_of(times, is_midnight);
  const Duration spacing = usual_step(times);
  const Duration sparse = are_dates ? one_day : grid.step;
  const Duration span = times.size() > 1 && spacing <= one_day ? spacing : sparse;
  const Duration delay = are_dates && reading_step < one_day ? one_day : Duration::zero();
  const auto step_ending = [&](Time time) {
    return static_cast<std::int64_t>(std::ceil(std::chrono::duration<double>(time - grid.start) / grid.step));
  };
  const std::int64_t first = step_ending(times.front() + delay - span + Duration{1});
  const std::int64_t count = step_ending(times.back() + delay) - first + 1;
  if (count > 1'000'000)
    throw InputError("{}: the forecast spans {} steps; is a year mistyped?", rows.where(times.size() - 1), count);

  Series water{grid.start + first * grid.step, grid.step, {"precip"}, Matrix(static_cast<std::size_t>(count), 1)};
  const Numbers rain = rows.numbers_or_missing("precip");
  const Numbers irrigation = rows.numbers_or_missing("irrigation");
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (rain[row] < 0 || irrigation[row] < 0) throw InputError("{}: the amount of water is negative", rows.where(row));
    const double amount = std::fmax(rain[row], 0) + std::fmax(irrigation[row], 0);
    const Time end = times[row] + delay;
    for (std::int64_t k = step_ending(end - span + Duration{1}); k <= step_ending(end); ++k) {
      const Time step_end = grid.start + k * grid.step;
      const std::chrono::duration<double> shared = std::min(end, step_end) - std::max(end - span, step_end - grid.step);
      water.values(static_cast<std::size_t>(k - first), 0) += amount * (shared / span);
    }
  }
  return water;
}

/// The steps up to the last that has a value.
}  // namespace

void use_observed_rain(StationSeries& record) {
  record.known_future = [observed = observed_rain(record)](Time cutoff, std::size_t steps) {
    return observed.after(cutoff, steps, cutoff);
  };
}

std::size_t use_forecast_rain(StationSeries& record, const Table& weather, Time cutoff, std::size_t steps) {
  const WeatherForecasts forecasts(
      weather, [&](Table rows) { return water_on_steps(std::move(rows), record.series, record.reading_step); });
  const SeriesView grid = record.series;
  const Time first = forecasts.is_archive() ? forecasts.first_issue() : cutoff;
  const Time first_cutoff = first + (grid.step - (first - grid.start) % grid.step) % grid.step;
  const Series earliest = forecasts.after(first_cutoff, StationSeries::most_steps_ahead, first_cutoff);
  const std::size_t reach = earliest.values.values().size() - trailing_gap(earliest.values.values());
  record.first_scored = first;
  record.known_future = [=, observed = observed_rain(record)](Time origin, std::size_t count) {
    if (origin >= first) return forecasts.after(origin, count, origin);
    // A late probe's forecast starts before the cutoff, and goes on into the forecast itself.
    Series future = observed.after(origin, std::min(count, reach), origin);
    if (forecasts.is_archive() || future.view().end() <= cutoff) return future;
    future = observed.after(origin, count, origin);
    const Series ahead = forecasts.after(cutoff, count - future.view().until(cutoff).size(), cutoff);
    return spliced(future, ahead);
  };
  const Series ahead = forecasts.after(cutoff, steps, cutoff);
  return static_cast<std::size_t>(
      std::ranges::count_if(ahead.values.values(), [](double mm) { return !std::isnan(mm); }));
}

}  // namespace terracast::soil
