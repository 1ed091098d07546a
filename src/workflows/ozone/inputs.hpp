#pragma once

#include <array>

#include "terracast/workflows/ozone/model.hpp"

/// What each learner is told about the day to forecast.
namespace terracast::ozone {

/// The paper's inputs; `before` is the day before the one to forecast.
inline constexpr std::array<std::string_view, 9> nine_inputs{
    "o3_before",  "temp_max_before", "radiation_before", "day_length_before",
    "sky_before", "temp_max",        "day_length",       "sky",
    "month"};
/// The networks get the nine inputs of this many days, oldest first, and use the last of them.
inline constexpr std::size_t longest_window = 32;

/// Forecasts at one lead from several cutoff days.
struct Cases {
  const Record* record = nullptr;
  const Outlook* outlook = nullptr;
  std::size_t lead = 1;
  int smooth = 1;
  std::vector<std::size_t> cutoffs{};

  /// One row per cutoff, from what was known then. Where no forecast of the weather reaches the day, though the outlook
  /// has fields, observed weather stands in.
  [[nodiscard]] Matrix inputs(Learner learner) const;
  /// Missing past the record's end.
  [[nodiscard]] std::vector<double> observed() const;
  [[nodiscard]] bool has_weather_forecast(std::size_t cutoff) const;
  /// Whether some field of the outlook has a value on half of the days.
  [[nodiscard]] bool can_learn_weather() const;
};

/// The cutoffs with ozone whose day to forecast is a training day with ozone.
[[nodiscard]] Cases training_cases(const Record& record, const Outlook& outlook, Days training, std::size_t lead,
                                   int smooth);

}  // namespace terracast::ozone
