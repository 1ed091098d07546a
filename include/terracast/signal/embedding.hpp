#pragma once

#include <span>

namespace terracast {

/// How many past values describe a signal's state, by Cao's method (1997, doi:10.1016/S0167-2789(97)00118-8) with delay
/// 1 and the maximum norm: the first d at which E1(d) is at least 0.95 and E1(d + 1) within 10% of it, or else
/// `highest`. The cost grows with the square of the length.
/// @throws InputError if there are fewer than highest + 4 values.
[[nodiscard]] std::size_t embedding_dimension(std::span<const double> signal, std::size_t highest = 20);

}  // namespace terracast
