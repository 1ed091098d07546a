#pragma once

#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// Where a signal turns. A flat top or bottom counts once, at its middle rounded up; the ends never count.
struct Extrema {
  std::vector<std::size_t> minima;
  std::vector<std::size_t> maxima;
  std::vector<std::size_t> all;
};

[[nodiscard]] Extrema extrema_of(std::span<const double> signal);

/// The shape-preserving cubic (Fritsch and Butland 1984, doi:10.1137/0905021; MATLAB's and SciPy's pchip) through
/// `values` at two or more rising `indices`, at 0 ... count - 1. The end cubics extrapolate.
[[nodiscard]] std::vector<double> pchip(std::span<const double> values, std::span<const std::size_t> indices,
                                        std::size_t count);

/// The mean, over columns, of the Shannon entropy in nats of the Hilbert envelope scaled to sum to 1.
[[nodiscard]] double envelope_entropy(MatrixView components);

}  // namespace terracast
