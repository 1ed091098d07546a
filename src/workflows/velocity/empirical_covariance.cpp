#include "empirical_covariance.hpp"

#include <algorithm>

#include "terracast/geo/neighbours.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t most_paired = 10'000;
constexpr double most_bins = 60;
constexpr double fewest_pairs = 5;
constexpr int trial_lengths = 60;
constexpr double least_variance = 1e-12;

struct Bin {
  double pairs = 0;
  double distance = 0;  ///< The mean, km.
  Pair product{};       ///< The mean for each component.
};

struct Binned {
  double width = 0;
  double extent = 0;  ///< The largest distance.
  std::vector<Bin> bins;
};

Binned bin_products(const Network& network) {
  std::vector<Vector3> sites;
  std::vector<Pair> values;
  const std::size_t stride = (network.stations.size() + most_paired - 1) / most_paired;
  for (std::size_t i = 0; i < network.stations.size(); i += stride) {
    sites.push_back(network.stations[i].frame.up);
    values.push_back(network.stations[i].velocity);
  }
  const NeighbourIndex index(sites);
  Binned result;
  std::vector<double> spacings;
  for (const Vector3& site : sites) {
    spacings.push_back(index.nearest(site, 2).back().distance);
    // On a sphere, the farthest site is the one nearest to the antipode.
    result.extent = std::max(result.extent, chord(site, sites[index.nearest(-1 * site).index]));
  }
  result.width = std::max(2 * median(spacings), result.extent / most_bins);
  result.bins.resize(static_cast<std::size_t>(most_bins) + 2);
  const double per_km = 1 / result.width;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double distance = chord(sites[i], sites[j]);
      Bin& bin = result.bins[std::min(static_cast<std::size_t>(distance * per_km), result.bins.size() - 1)];
      ++bin.pairs;
      bin.distance += distance;
      for (std::size_t c = 0; c < 2; ++c) bin.product[c] += values[i][c] * values[j][c];
    }
  }
  std::erase_if(result.bins, [](const Bin& bin) { return bin.pairs < fewest_pairs; });
  for (Bin& bin : result.bins) {
    bin = {bin.pairs, bin.distance / bin.pairs, {bin.product[0] / bin.pairs, bin.product[1] / bin.pairs}};
  }
  return result;
}

/// @param total, stated  the mean squares of the component and of its stated errors.
GaussianCovariance fit_component(const Binned& binned, std::size_t c, double total, double stated) {
  const auto stop = std::ranges::find_if(binned.bins, [c](const Bin& bin) { return bin.product[c] <= 0; });
  if (stop == binned.bins.begin()) return {total / 2, binned.width / 2, total / 2};
  const std::span used(binned.bins.begin(), stop == binned.bins.end() ? stop : stop + 1);
  GaussianCovariance best;
  double least = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < trial_lengths; ++trial) {
    const double length = binned.width / 2 * std::pow(2 * binned.extent / binned.width, trial / (trial_lengths - 1.0));
    double cross = 0;
    double square = 1e-300;
    for (const Bin& bin : used) {
      const double shape = std::exp(-std::pow(bin.distance / length, 2));
      cross += bin.pairs * shape * std::max(bin.product[c], 0.0);
      square += bin.pairs * shape * shape;
    }
    const double variance = std::min(cross / square, std::max(total - stated, 0.05 * total));
    const double misfit = variance * (variance * square - 2 * cross);  // Up to a constant.
    if (misfit >= least) continue;
    least = misfit;
    best = {variance, length, std::max(total - variance - stated, 0.01 * total)};
  }
  return best;
}

}  // namespace

std::vector<GaussianCovariance> fit_empirical_covariances(const Network& network) {
  const Binned binned = bin_products(network);
  const auto count = static_cast<double>(network.stations.size());
  std::vector<GaussianCovariance> result;
  for (std::size_t c = 0; c < network.components; ++c) {
    double total = least_variance;
    double stated = 0;
    for (const Station& station : network.stations) {
      total += station.velocity[c] * station.velocity[c] / count;
      stated += station.sigma[c] * station.sigma[c] / count;
    }
    result.push_back(fit_component(binned, c, total, stated));
  }
  return result;
}

}  // namespace terracast::velocity
