#pragma once

#include <optional>

#include "terracast/learn/kmeans.hpp"
#include "terracast/workflows/velocity/network.hpp"

namespace terracast::velocity {

/// Stations grouped by K-means on their standardised longitude, latitude and velocity.
class StationClusters {
 public:
  /// Without a count, tries 2 to 12 and takes the best sum of ranks over the three indices.
  /// @throws InputError if there are too few stations for the count.
  StationClusters(const Network& network, std::optional<int> count, const Context& context);

  [[nodiscard]] std::size_t count() const { return centres_.size(); }
  [[nodiscard]] const std::vector<std::size_t>& labels() const { return clustering_.labels; }
  /// The mean longitude and latitude of each cluster.
  [[nodiscard]] const std::vector<Vector3>& centres() const { return centres_; }
  /// The three indices for each count that was tried.
  [[nodiscard]] Table index_table() const;
  /// The stations that were clustered, each with its cluster, in the input's order.
  [[nodiscard]] Table station_table(const Network& network) const;
  /// The clusters of other stations, judged by their velocities too.
  [[nodiscard]] std::vector<std::size_t> labels_of(const Network& others) const;

 private:
  [[nodiscard]] Matrix features(const Network& network) const;

  double middle_lon_ = 0;  ///< Longitudes are continuous within 180 degrees of this.
  std::array<double, 4> means_{};
  std::array<double, 4> deviations_{1, 1, 1, 1};
  Clustering clustering_;
  std::vector<Vector3> centres_;
  std::vector<ClusterIndices> indices_;
};

}  // namespace terracast::velocity
