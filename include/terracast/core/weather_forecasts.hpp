#pragma once

#include <functional>
#include <map>

#include "terracast/core/series.hpp"

namespace terracast {

/// What was forecast, and when, for quantities that a method takes as known ahead.
class WeatherForecasts {
 public:
  /// None.
  WeatherForecasts() = default;
  /// From a table that is one forecast or, with an `issued` column, an archive of them.
  /// @param on_steps  turns the rows of one forecast into a series on the method's steps.
  /// @throws InputError for a row of an archive that does not say when it was issued.
  WeatherForecasts(const Table& table, const std::function<Series(Table)>& on_steps);
  /// Observations that stand in for a perfect forecast. Scores made with them are an upper bound.
  explicit WeatherForecasts(Series observed);

  [[nodiscard]] bool empty() const { return by_issue_.empty(); }
  /// Whether every forecast says when it was issued, as a backtest needs.
  [[nodiscard]] bool is_archive() const { return !empty() && !by_issue_.contains(no_time); }

  /// `no_time` unless it is an archive.
  [[nodiscard]] Time first_issue() const { return empty() ? no_time : by_issue_.begin()->first; }

  /// The `steps` after `cutoff` from the newest forecast issued by `issued_by`, missing where it does not reach.
  /// The series has no rows if nothing had been issued.
  [[nodiscard]] Series after(Time cutoff, std::size_t steps, Time issued_by) const;

 private:
  std::map<Time, Series> by_issue_;
};

}  // namespace terracast
