#pragma once

#include <span>
#include <vector>

namespace terracast {

/// Keeps the approximation of a Daubechies-6 decomposition and discards all details, which removes periods shorter
/// than about 2^(levels + 1) samples. The ends are extended by point reflection, so straight lines pass unchanged.
/// The filter is two-sided: each output depends on up to 11 (2^levels - 1) later samples.
[[nodiscard]] std::vector<double> wavelet_smooth(std::span<const double> signal, unsigned levels);

}  // namespace terracast
