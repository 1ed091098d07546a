#include "terracast/core/weather_forecasts.hpp"

#include "terracast/core/error.hpp"

namespace terracast {

WeatherForecasts::WeatherForecasts(const Table& table, const std::function<Series(Table)>& on_steps) {
  if (!table.has("issued")) {
    if (table.rows() > 0) by_issue_[no_time] = on_steps(table);
    return;
  }
  const Times& issued = table.times("issued");
  std::map<Time, std::vector<std::size_t>> rows;
  for (std::size_t row = 0; row < issued.size(); ++row) {
    if (issued[row] == no_time) throw InputError("{}: the row does not say when it was issued", table.where(row));
    rows[issued[row]].push_back(row);
  }
  for (const auto& [time, members] : rows) by_issue_[time] = on_steps(table.select(members));
}

WeatherForecasts::WeatherForecasts(Series observed) { by_issue_[no_time] = std::move(observed); }

Series WeatherForecasts::after(Time cutoff, std::size_t steps, Time issued_by) const {
  const auto later = by_issue_.upper_bound(issued_by);
  if (later == by_issue_.begin()) return {};
  const Series& newest = std::prev(later)->second;
  Series future{cutoff + newest.step, newest.step, newest.names, Matrix(steps, newest.names.size())};
  for (std::size_t variable = 0; variable < future.names.size(); ++variable) {
    for (std::size_t row = 0; row < steps; ++row) {
      future.values(row, variable) = newest.view().at(future.view().time(row), variable);
    }
  }
  return future;
}

}  // namespace terracast
