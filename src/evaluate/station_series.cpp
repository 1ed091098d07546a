#include "terracast/evaluate/station_series.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {

Reach Spelling<Reach>::parse(std::string_view text) {
  if (parse_number(text)) return {Spelling<int>::parse(text)};
  return {Spelling<Duration>::parse(text)};
}

std::string Spelling<Reach>::show(const Reach& value) {
  return std::visit([]<class T>(T extent) { return Spelling<T>::show(extent); }, value.extent);
}

Time StationSeries::time(std::size_t row) const {
  if (months == 0) return series.view().time(row);
  using namespace std::chrono;
  const sys_days day = floor<days>(series.start);
  const year_month_day first{day};
  const year_month month = first.year() / first.month() + std::chrono::months{months * static_cast<int>(row)};
  const bool at_month_end = first.day() == (first.year() / first.month() / last).day();
  const sys_days date =
      at_month_end ? sys_days{month / last} : std::min(sys_days{month / first.day()}, sys_days{month / last});
  return date + (series.start - day);
}

std::size_t StationSeries::rows_until(Time last) const {
  const auto rows = std::views::iota(std::size_t{0}, series.values.rows());
  return static_cast<std::size_t>(std::ranges::upper_bound(rows, last, {}, [&](std::size_t row) { return time(row); }) -
                                  rows.begin());
}

Time StationSeries::last_reading(std::optional<Time> until) const {
  const SeriesView known = series.view().first(rows_until(until.value_or(Time::max())));
  std::size_t gap = known.size();
  for (std::size_t target = 0; target < targets; ++target) gap = std::min(gap, trailing_gap(known.values.col(target)));
  return gap < known.size() ? time(known.size() - 1 - gap) : std::min(time(0), until.value_or(Time::max()));
}

int StationSeries::steps_in(const Reach& reach, std::string_view flag) const {
  const auto* duration = std::get_if<Duration>(&reach.extent);
  double steps =
      duration == nullptr ? std::get<int>(reach.extent) : std::chrono::duration<double>(*duration) / series.step;
  if (months > 0 && std::abs(steps - std::round(steps)) < 0.1) steps = std::round(steps);
  if (steps < 1 || steps > most_steps_ahead || steps != std::trunc(steps)) {
    throw InputError("{}: {} is not a whole number of {} steps from 1 to {}", flag, Spelling<Reach>::show(reach),
                     months > 0 ? fmt::format("{}-month", months) : format_duration(series.step), most_steps_ahead);
  }
  return static_cast<int>(steps);
}

std::string StationSeries::label(std::string_view variable) const {
  return station.empty() ? std::string(variable) : fmt::format("{}, {}", station, variable);
}

}  // namespace terracast
