#include "terracast/workflows/velocity/clusters.hpp"

#include <algorithm>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t least_count = 2;
constexpr std::size_t most_tried = 12;
constexpr std::size_t trial_restarts = 10;
constexpr std::size_t final_restarts = 100;

}  // namespace

StationClusters::StationClusters(const Network& network, std::optional<int> count, const Context& context) {
  const std::size_t stations = network.stations.size();
  if (count && std::cmp_greater_equal(*count, stations)) {
    throw InputError("--clusters: {} needs more than the {} stations", *count, stations);
  }
  const auto [west, east] = std::ranges::minmax(continuous_longitudes(network.values_of(&Station::lon)));
  middle_lon_ = (west + east) / 2;
  const Matrix raw = features(network);
  for (std::size_t c = 0; c < raw.cols(); ++c) {
    means_[c] = mean(raw.col(c));
    deviations_[c] = std::max(std::sqrt(variance(raw.col(c))), 1e-9);
  }
  const Matrix points = features(network);
  const auto seed = static_cast<std::uint64_t>(context.seed);

  if (!count) indices_.resize(std::min(most_tried, stations - 1) - least_count + 1);
  parallel_for(indices_.size(), context.threads, [&](std::size_t i) {
    indices_[i] = cluster_indices(points, kmeans(points, least_count + i, trial_restarts, seed));
  });
  const std::size_t chosen = count ? static_cast<std::size_t>(*count) : least_count + best_ranked(indices_);
  clustering_ = kmeans(points, chosen, final_restarts, seed, context.threads);
  for (std::size_t k = 0; k < chosen; ++k) {
    const auto unscaled = [&](std::size_t c) { return means_[c] + deviations_[c] * clustering_.centres(k, c); };
    centres_.push_back(frame_at(middle_lon_ + unscaled(0), unscaled(1)).up);
  }
}

Table StationClusters::index_table() const {
  TableBuilder table;
  for (std::size_t k = least_count; const ClusterIndices& index : indices_) {
    table.row()
        .count("clusters", k)
        .number("silhouette", index.silhouette, 4)
        .number("davies_bouldin", index.davies_bouldin, 4);
    table.number("calinski_harabasz", index.calinski_harabasz, 2).text("chosen", k == count() ? "yes" : "no");
    ++k;
  }
  return table.finish();
}

Table StationClusters::station_table(const Network& network) const {
  std::vector<std::size_t> order = first_indices(network.stations.size());
  std::ranges::sort(order, {}, [&](std::size_t i) { return network.stations[i].row; });
  TableBuilder table;
  for (const std::size_t i : order) {
    const Station& s = network.stations[i];
    table.row().text("station", s.name).number("lon", s.lon).number("lat", s.lat);
    table.number("ve", s.velocity[0], 6).number("vn", s.velocity[1], 6).count("cluster", labels()[i]);
  }
  return table.finish();
}

Matrix StationClusters::features(const Network& network) const {
  Matrix result(network.stations.size(), 2 + network.components);
  for (std::size_t i = 0; i < result.rows(); ++i) {
    const Station& s = network.stations[i];
    const std::array raw{wrap_longitude(s.lon - middle_lon_), s.lat, s.velocity[0], s.velocity[1]};
    for (std::size_t c = 0; c < result.cols(); ++c) result(i, c) = (raw[c] - means_[c]) / deviations_[c];
  }
  return result;
}

std::vector<std::size_t> StationClusters::labels_of(const Network& others) const {
  return nearest_centres(features(others), clustering_.centres);
}

}  // namespace terracast::velocity
