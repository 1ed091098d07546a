#pragma once

#include <array>

#include "learner.hpp"

/// What the learners are told about the day to forecast.
namespace terracast::ozone {

/// The paper's inputs; `before` is the day before the one to forecast.
inline constexpr std::array<std::string_view, 9> nine_inputs{
    "o3_before",  "temp_max_before", "radiation_before", "day_length_before",
    "sky_before", "temp_max",        "day_length",       "sky",
    "month"};

/// Those of the forecast that the day `last` would have issued, with the weather as the cutoff knows it.
void add_nine(Row& row, const Known& known, Day last);
/// Two annual harmonics.
void add_season(Row& row, const Known& known);
/// Recent ozone, the cutoff's air, the calendar and the weather.
void add_everything(Row& row, const Known& known);

}  // namespace terracast::ozone
