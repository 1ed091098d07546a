#pragma once

#include "terracast/workflows/ozone/observations.hpp"
#include "terracast/workflows/ozone/weather.hpp"

namespace terracast::ozone {

/// Before this hour, a day has too little of its own ozone to be worth a model; it is forecast from the day before.
inline constexpr int earliest_issue_hour = 14;

/// The observations by day, as a forecaster has them who works at one hour of every day. Rows count days from `start`.
struct Record {
  Time start{};
  int issue_hour = 24;
  std::size_t delay = 0;  ///< 1 if a day's maximum is not final at its issue hour, otherwise 0.
  std::optional<double> lat{};
  std::vector<double> ozone{};  ///< The target: the mean of the target stations' valid maxima, unrounded.
  Series by_station{};          ///< The valid maxima of all stations.
  /// What the issue hour knows of its own day's air: first the maximum so far, then profiles and other pollutants.
  Matrix air{};
  Matrix weather{};         ///< Of whole days, by Field.
  Matrix weather_so_far{};  ///< What the issue hour knows of it; where that is nothing, the day before.
  std::vector<Sun> sun{};   ///< Reaches a month past the last day; missing without a latitude.

  [[nodiscard]] std::size_t days() const { return ozone.size(); }
  [[nodiscard]] Time time(std::size_t day) const { return start + static_cast<int>(day) * one_day; }
};

/// Pollutants and weather are the mean over the target stations or, where they have no value, over the others.
/// @throws InputError for an issue hour below 24 with daily ozone.
[[nodiscard]] Record make_record(const Observations& observations, const Rule& rule, int issue_hour,
                                 std::optional<double> lat);

struct Issue {
  std::size_t day = 0;
  int hour = 24;
};
/// When the observations end: the last day with ozone at a target station, and the hours that have passed of it.
[[nodiscard]] Issue last_issue(const Observations& observations, const Context& context);

}  // namespace terracast::ozone
