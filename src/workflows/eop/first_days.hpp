#pragma once

#include "terracast/core/forecaster.hpp"

/// The first days of the IERS's own UT1 predictions, which hold weather forecasts. Its first days of the pole are no
/// better than ours.
namespace terracast::eop {

inline constexpr int first_days = 7;

/// Where `known_future` gives UT1 on the first days, the forecast takes those and continues from there.
[[nodiscard]] std::unique_ptr<Forecaster> with_first_days(std::unique_ptr<Forecaster> of_ut1);

/// Whether the predictions have enough days, and continue the observations smoothly. Both are free of leap seconds.
[[nodiscard]] bool are_usable_first_days(SeriesView history, SeriesView predicted);

/// Hindcasts have no first days, so their errors overstate those of a forecast with them. This gives each lead the
/// half-width of the shorter lead that is as hard to forecast.
void narrow_for_first_days(Matrix& half_width);

}  // namespace terracast::eop
