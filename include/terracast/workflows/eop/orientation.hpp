#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "terracast/core/context.hpp"
#include "terracast/core/series.hpp"
#include "terracast/workflows/eop/leap_seconds.hpp"

namespace terracast::eop {

/// Parameters that are observed together, and forecast together.
enum class Group : std::uint8_t { pole, ut1, nutation };
inline constexpr std::array groups{Group::pole, Group::ut1, Group::nutation};

[[nodiscard]] std::string_view name_of(Group group);
/// Its two parameters, then their stated errors: `x,y`, `ut1_utc,lod` or `dx,dy`.
[[nodiscard]] std::vector<std::string> columns_of(Group group);

/// A daily series for each group, with the columns of columns_of(), in arcsec and s. Each ends on its own last day,
/// and is empty if the input lacks it.
struct Orientation {
  std::array<Series, groups.size()> series;

  [[nodiscard]] Series& operator[](Group group) { return series[static_cast<std::size_t>(group)]; }
  [[nodiscard]] const Series& operator[](Group group) const { return series[static_cast<std::size_t>(group)]; }
  [[nodiscard]] bool has(Group group) const { return (*this)[group].values.rows() > 0; }
};

/// The observations in a tidy table, up to `until`. The pole is as in pole_series(). Values of UT1 or nutation that are
/// impossible are dropped, and reported.
/// @throws InputError where UT1-UTC and the leap seconds disagree by a second.
[[nodiscard]] Orientation observed_orientation(const Table& table, const LeapSeconds& leap_seconds,
                                               std::optional<Time> until, const Context& context);

/// For each group, the rows of a table of predictions that start on the day after its last observation, if any do.
[[nodiscard]] Orientation predictions_after(const Orientation& observed, const Table& predicted);

}  // namespace terracast::eop
