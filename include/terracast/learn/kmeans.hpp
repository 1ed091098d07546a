#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

struct Clustering {
  Matrix centres;                   ///< One row per cluster.
  std::vector<std::size_t> labels;  ///< One per point.
  double inertia = 0;               ///< The sum of squared distances to the centres.
};

/// Lloyd's algorithm from `restarts` k-means++ starts (Arthur and Vassilvitskii 2007); keeps the least inertia.
/// @param points  one row each; at least `count` distinct ones.
[[nodiscard]] Clustering kmeans(MatrixView points, std::size_t count, std::size_t restarts, std::uint64_t seed,
                                int threads = 1);

/// The row of `centres` nearest to each point.
[[nodiscard]] std::vector<std::size_t> nearest_centres(MatrixView points, MatrixView centres);

struct ClusterIndices {
  double silhouette = 0;         ///< Higher is better. Averaged over at most 2,000 evenly spaced points.
  double davies_bouldin = 0;     ///< Lower is better.
  double calinski_harabasz = 0;  ///< Higher is better.
};

[[nodiscard]] ClusterIndices cluster_indices(MatrixView points, const Clustering& clustering);

/// The position with the best sum of ranks over the three indices; the first on a tie.
[[nodiscard]] std::size_t best_ranked(std::span<const ClusterIndices> candidates);

}  // namespace terracast
