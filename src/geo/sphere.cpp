#include "terracast/geo/sphere.hpp"

#include <algorithm>

namespace terracast {

std::vector<double> continuous_longitudes(std::span<const double> longitudes) {
  std::vector<double> result(longitudes.size());
  std::ranges::transform(longitudes, result.begin(), wrap_longitude);
  if (result.empty()) return result;
  std::vector<double> sorted = result;
  std::ranges::sort(sorted);
  double west = sorted.front();
  double widest = sorted.front() + 360 - sorted.back();
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] <= widest) continue;
    widest = sorted[i] - sorted[i - 1];
    west = sorted[i];
  }
  for (double& lon : result) lon += lon < west ? 360 : 0;
  return result;
}

}  // namespace terracast
