#pragma once

#include "terracast/core/matrix.hpp"

/// The daily Liouville equation, between an orientation and the excitation that drives it.
///
/// For the pole (two columns), p = x - i y and p(t) = a p(t-1) + (1 - a) chi(t), where a turns by the Chandler
/// frequency and damps. For UT1 (one column) the excitation is the daily change.
namespace terracast::eop {

/// For each day but the first.
[[nodiscard]] Matrix excitation_of(MatrixView orientation);

/// The path from the last row of `orientation`, under the given excitation.
[[nodiscard]] Matrix driven_path(MatrixView orientation, Matrix excitation);

}  // namespace terracast::eop
