#pragma once

#include <span>

#include "terracast/core/context.hpp"
#include "terracast/core/series.hpp"

namespace terracast::eop {

inline constexpr double arcsec_per_radian = 206264.80624709636;
inline constexpr double seconds_per_day = 86'400;

/// Means over each UTC day of the tables of read_angular_momentum(), as one table. A day that lacks some of its file's
/// samples is dropped. Where files overlap, the earlier in the list wins. Both are reported.
/// @throws InputError if no day is whole.
[[nodiscard]] Table daily_means(std::span<const Table> files, const Context& context);

/// The daily means as a series, each dated at the end of its day: the time of the first observation that it moved, and
/// the earliest at which it can be known.
[[nodiscard]] Series angular_momentum_series(const Table& means);

}  // namespace terracast::eop
