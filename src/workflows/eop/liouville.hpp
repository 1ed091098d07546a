#pragma once

#include "terracast/core/forecaster.hpp"

/// The daily Liouville equation, between an orientation and the excitation that drives it.
///
/// For the pole (two columns), p = x - i y and p(t) = a p(t-1) + (1 - a) chi(t), where a turns by the Chandler
/// frequency and damps. For UT1 (one column) the excitation is the daily change.
namespace terracast::eop {

/// The path from the last row of `orientation`, under the given excitation.
[[nodiscard]] Matrix driven_path(MatrixView orientation, Matrix excitation);

/// Runs a forecaster on the excitation, and carries its forecast forward from the last orientation.
///
/// The history's first `parts` columns are the orientation. Any others are contributions to its excitation, in the
/// same unit. Any known future has the history's columns, and NaN where they are not known.
/// @param lookback  the most days that a fitted model of the excitation reads.
[[nodiscard]] std::unique_ptr<Forecaster> on_excitation(std::size_t parts, std::size_t lookback,
                                                        std::unique_ptr<Forecaster> forecaster);

}  // namespace terracast::eop
