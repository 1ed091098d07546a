#pragma once

#include <optional>

#include "terracast/core/context.hpp"
#include "terracast/core/series.hpp"
#include "terracast/core/table.hpp"

namespace terracast::eop {

/// Gaps of up to this many days are interpolated. A method learns only from the days after a longer one.
inline constexpr std::size_t longest_gap = 31;

/// The rows up to `until` of a tidy table, in time order.
/// @throws InputError for conflicting rows, or a pole that cannot be in arcseconds.
[[nodiscard]] Table checked_rows(const Table& table, std::optional<Time> until, const Context& context);

/// The daily series of x, y and their stated errors, if any, in arcsec, from the first to the last day with x and y.
/// A day that the pole cannot have reached from the day before is dropped. That and all gaps are reported.
[[nodiscard]] Series pole_series(const Table& table, std::optional<Time> until, const Context& context);

/// x and y alone; of another group's series, its two parameters.
[[nodiscard]] inline SeriesView position(SeriesView pole) { return pole.variables(0, 2); }
/// Their stated standard errors.
[[nodiscard]] inline SeriesView stated_errors(SeriesView pole) { return pole.variables(2, 2); }

}  // namespace terracast::eop
