#pragma once

#include "terracast/core/forecaster.hpp"
#include "terracast/workflows/eop/orientation.hpp"

/// The first days of the IERS's own predictions, which hold weather forecasts.
namespace terracast::eop {

inline constexpr std::size_t first_days = 7;

/// Where `known_future` gives the predicted variables on the first days, the forecast of those days moves towards them,
/// and continues from there.
[[nodiscard]] std::unique_ptr<Forecaster> with_first_days(Group group, std::unique_ptr<Forecaster> forecaster);

/// Whether the predictions have enough days, and continue the observations smoothly.
/// @param history, predicted  in the same terms, for UT1 free of leap seconds.
[[nodiscard]] bool are_usable_first_days(Group group, SeriesView history, SeriesView predicted);

/// Hindcasts have no first days, so their errors overstate those of UT1 with them. This gives each lead the half-width
/// of the shorter lead that is as hard to forecast.
void narrow_for_first_days(Matrix& half_width);

}  // namespace terracast::eop
