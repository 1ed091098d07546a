#include "terracast/evaluate/folds.hpp"

#include <algorithm>
#include <map>

#include "terracast/core/error.hpp"
#include "terracast/core/random.hpp"
#include "terracast/geo/sphere.hpp"

namespace terracast {

std::vector<std::size_t> block_folds(std::span<const double> lon, std::span<const double> lat, double km,
                                     std::size_t folds, std::uint64_t seed) {
  const double height = km / (earth_radius * degree);
  std::map<std::uint64_t, std::vector<std::size_t>> blocks;  // Keyed by a hash, which shuffles them.
  for (std::size_t i = 0; i < lon.size(); ++i) {
    const double band = std::floor((lat[i] + 90) / height);
    const double around = std::max(1.0, std::round(360 * std::sin((band + 0.5) * height * degree) / height));
    const double cell = std::floor((wrap_longitude(lon[i]) + 180) / 360 * around);
    blocks[derive_seed(derive_seed(seed, static_cast<std::uint64_t>(band)), static_cast<std::uint64_t>(cell))]
        .push_back(i);
  }
  if (blocks.size() < folds) {
    throw InputError("the stations fill only {} blocks of {} km, fewer than the {} folds", blocks.size(), km, folds);
  }
  std::vector<std::size_t> fold_of(lon.size());
  std::vector<std::size_t> sizes(folds);
  for (const auto& [key, stations] : blocks) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += stations.size();
    for (const std::size_t i : stations) fold_of[i] = static_cast<std::size_t>(smallest - sizes.begin());
  }
  return fold_of;
}

}  // namespace terracast
