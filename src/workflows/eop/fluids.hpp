#pragma once

#include <optional>

#include "terracast/core/forecaster.hpp"
#include "terracast/workflows/eop/orientation.hpp"

/// Angular momentum as an aid to forecasts.
namespace terracast::eop {

inline constexpr std::size_t longest_fluid_lag = 10;         ///< Days by which it may end before the cutoff.
inline constexpr std::size_t shortest_fluid_history = 1825;  ///< Days.

/// The contributions that a group's forecast uses, in the unit of its excitation. For the pole, these are the two axes
/// of each mass and motion term; for UT1, the atmosphere's axial term. The series has no columns if there are none.
[[nodiscard]] Series contributions_to(Group group, const Series& angular_momentum);

/// The last day with every column, if that is recent enough and enough history precedes it.
[[nodiscard]] std::optional<Time> last_aided_day(SeriesView history);

/// For a history of orientation and contributions. `aided` starts from the last aided day, with the later rows as known
/// future. If there is no such day, `alone` runs.
[[nodiscard]] std::unique_ptr<Forecaster> with_fluids(std::unique_ptr<Forecaster> aided,
                                                      std::unique_ptr<Forecaster> alone);

}  // namespace terracast::eop
