#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Which fold holds each station out.
namespace terracast {

/// Whole blocks, about `km` square, dealt in random order to whichever fold is then the smallest. This tests
/// prediction across gaps, where interleaved folds always leave a near neighbour.
/// @throws InputError if fewer blocks than folds have a station.
[[nodiscard]] std::vector<std::size_t> block_folds(std::span<const double> lon, std::span<const double> lat, double km,
                                                   std::size_t folds, std::uint64_t seed);

}  // namespace terracast
