#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/core/options.hpp"
#include "terracast/evaluate/every_step.hpp"

namespace terracast {

/// How far ahead: a count of steps, or a duration.
struct Reach {
  std::variant<int, Duration> extent;
};

template <>
struct Spelling<Reach> {
  static constexpr std::string_view placeholder = "DURATION|STEPS";
  static Reach parse(std::string_view text);
  static std::string show(const Reach& value);
};

/// What a saved model holds for a station's targets.
struct SavedFits {
  std::size_t rows = 0;  ///< They were trained on this many.
  int horizon = 0;
  std::vector<Stored> by_target{};
};

/// One station's series, with what a rolling forecast needs to know about it.
struct StationSeries {
  static constexpr int most_steps_ahead = 1000;

  /// A weighted sum of the targets, which is forecast as well.
  struct Total {
    std::string name;
    std::string unit;
    std::vector<double> weights;  ///< One per target; 0 leaves a target out.
  };

  std::string station;
  Series series;            ///< The targets, then any inputs.
  std::size_t targets = 1;  ///< How many of the variables are forecast.
  int months = 0;  ///< If not 0, a step is this many calendar months, and the series' own step their mean length.
  Duration reading_step = one_day;  ///< The usual spacing of the readings behind the series.
  std::shared_ptr<const SavedFits> saved{};
  Range range{};
  double threshold = missing;  ///< Forecasts of the targets also give the probability of falling below it.
  std::optional<Total> total{};
  /// The forecasts of inputs, for the `steps` after a cutoff.
  std::function<Series(Time cutoff, std::size_t steps)> known_future{};
  Time first_scored = no_time;  ///< Earlier cutoffs only teach and calibrate.

  [[nodiscard]] Time time(std::size_t row) const;
  /// How many rows lie at or before that time.
  [[nodiscard]] std::size_t rows_until(Time last) const;
  /// The latest time, up to `until`, at which a target has a reading; the first time if there is none.
  [[nodiscard]] Time last_reading(std::optional<Time> until) const;
  /// @throws InputError naming `flag` unless it is a whole number of steps, up to the limit.
  [[nodiscard]] int steps_in(const Reach& reach, std::string_view flag) const;
  /// `station, variable`, or the variable alone; for messages.
  [[nodiscard]] std::string label(std::string_view variable) const;
};

}  // namespace terracast
