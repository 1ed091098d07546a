#pragma once

#include "terracast/core/linalg.hpp"

namespace terracast {

/// As invert(). Fitting inverts many matrices of a few dozen to a few hundred rows, on which LAPACK spends most of its
/// time outside its matrix kernel; this takes those in one pass of rank-8 updates (Bientinesi, Gunter and van de Geijn
/// 2008).
[[nodiscard]] std::optional<Inverse> invert_covariance(Matrix a);

}  // namespace terracast
