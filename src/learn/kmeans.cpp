#include "terracast/learn/kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "terracast/core/parallel.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

constexpr int most_iterations = 300;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// From each point to one row of `others`.
TERRACAST_VECTORIZED void squared_distances(MatrixView points, MatrixView others, std::size_t row,
                                            std::span<double> out) {
  std::ranges::fill(out, 0.0);
  for (std::size_t c = 0; c < points.cols(); ++c) {
    const auto column = points.col(c);
    const double other = others(row, c);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] += (column[i] - other) * (column[i] - other);
  }
}

/// Each point's nearest centre so far.
struct Assignment {
  std::vector<std::size_t> labels;
  std::vector<double> squares;
  std::vector<double> scratch;

  explicit Assignment(std::size_t points) : labels(points), squares(points, infinity), scratch(points) {}
};

TERRACAST_VECTORIZED void offer(Assignment& to, MatrixView points, MatrixView centres, std::size_t centre) {
  squared_distances(points, centres, centre, to.scratch);
  const std::span labels(to.labels);
  const std::span squares(to.squares);
  const std::span offered(to.scratch);
#pragma omp simd
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const bool nearer = offered[i] < squares[i];
    labels[i] = nearer ? centre : labels[i];
    squares[i] = nearer ? offered[i] : squares[i];
  }
}

Assignment assign(MatrixView points, MatrixView centres) {
  Assignment assignment(points.rows());
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) offer(assignment, points, centres, centre);
  return assignment;
}

std::vector<double> sizes_of(std::span<const std::size_t> labels, std::size_t count) {
  std::vector<double> sizes(count);
  for (const std::size_t label : labels) ++sizes[label];
  return sizes;
}

/// An empty cluster restarts at the point that is worst served.
Matrix means_of(MatrixView points, const Assignment& assignment, std::size_t count) {
  const std::vector<double> sizes = sizes_of(assignment.labels, count);
  Matrix centres(count, points.cols());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t c = 0; c < points.cols(); ++c) centres(assignment.labels[i], c) += points(i, c);
  }
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t c = 0; c < points.cols(); ++c) centres(k, c) /= sizes[k];
    if (sizes[k] > 0) continue;
    const auto worst = std::ranges::max_element(assignment.squares) - assignment.squares.begin();
    centres.place(points.row_range(static_cast<std::size_t>(worst), 1), k);
  }
  return centres;
}

Clustering run_once(MatrixView points, std::size_t count, Random random) {
  Matrix centres(count, points.cols());
  Assignment assignment(points.rows());
  std::vector<double> odds(points.rows());
  std::ranges::iota(odds, 1);
  for (std::size_t k = 0; k < count; ++k) {
    const auto drawn = std::ranges::lower_bound(odds, (1 - random.uniform()) * odds.back()) - odds.begin();
    centres.place(points.row_range(static_cast<std::size_t>(drawn), 1), k);
    offer(assignment, points, centres, k);
    std::partial_sum(assignment.squares.begin(), assignment.squares.end(), odds.begin());
  }
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    centres = means_of(points, assignment, count);
    const Assignment before = std::exchange(assignment, assign(points, centres));
    if (before.labels == assignment.labels) break;
  }
  return {std::move(centres), std::move(assignment.labels), sum(assignment.squares)};
}

double silhouette(MatrixView points, const Clustering& clustering, const std::vector<double>& sizes) {
  const std::size_t stride = (points.rows() + 1999) / 2000;
  std::vector<double> squares(points.rows());
  std::vector<double> scores;
  for (std::size_t i = 0; i < points.rows(); i += stride) {
    squared_distances(points, points, i, squares);
    std::vector<double> totals(sizes.size());
    for (std::size_t j = 0; j < squares.size(); ++j) totals[clustering.labels[j]] += std::sqrt(squares[j]);
    const std::size_t own = clustering.labels[i];
    double outside = infinity;
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      if (k != own) outside = std::min(outside, totals[k] / sizes[k]);
    }
    const double inside = totals[own] / (sizes[own] - 1);
    scores.push_back(sizes[own] > 1 ? (outside - inside) / std::max(inside, outside) : 0);
  }
  return mean(scores);
}

double davies_bouldin(MatrixView points, const Clustering& clustering, const std::vector<double>& sizes) {
  const Assignment assignment = assign(points, clustering.centres);
  std::vector<double> scatter(sizes.size());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    scatter[assignment.labels[i]] += std::sqrt(assignment.squares[i]) / sizes[assignment.labels[i]];
  }
  std::vector<double> worst(sizes.size());
  std::vector<double> apart(sizes.size());
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    squared_distances(clustering.centres, clustering.centres, k, apart);
    for (std::size_t j = 0; j < sizes.size(); ++j) {
      if (j != k) worst[k] = std::max(worst[k], (scatter[k] + scatter[j]) / std::sqrt(apart[j]));
    }
  }
  return mean(worst);
}

}  // namespace

Clustering kmeans(MatrixView points, std::size_t count, std::size_t restarts, std::uint64_t seed, int threads) {
  std::vector<double> inertias(restarts);
  const auto run = [&](std::size_t restart) { return run_once(points, count, Random(derive_seed(seed, restart))); };
  parallel_for(restarts, threads, [&](std::size_t restart) { inertias[restart] = run(restart).inertia; });
  return run(static_cast<std::size_t>(std::ranges::min_element(inertias) - inertias.begin()));
}

std::vector<std::size_t> nearest_centres(MatrixView points, MatrixView centres) {
  return assign(points, centres).labels;
}

ClusterIndices cluster_indices(MatrixView points, const Clustering& clustering) {
  const std::vector<double> sizes = sizes_of(clustering.labels, clustering.centres.rows());
  const auto n = static_cast<double>(points.rows());
  const auto k = static_cast<double>(sizes.size());
  double total = 0;
  for (std::size_t c = 0; c < points.cols(); ++c) total += (n - 1) * variance(points.col(c));
  return {silhouette(points, clustering, sizes), davies_bouldin(points, clustering, sizes),
          (total - clustering.inertia) / (k - 1) / (clustering.inertia / (n - k))};
}

std::size_t best_ranked(std::span<const ClusterIndices> candidates) {
  const auto rank_sum = [candidates](const ClusterIndices& own) {
    const auto count = [candidates](auto is_better) { return std::ranges::count_if(candidates, is_better); };
    return count([&](const ClusterIndices& other) { return other.silhouette > own.silhouette; }) +
           count([&](const ClusterIndices& other) { return other.davies_bouldin < own.davies_bouldin; }) +
           count([&](const ClusterIndices& other) { return other.calinski_harabasz > own.calinski_harabasz; });
  };
  return static_cast<std::size_t>(std::ranges::min_element(candidates, {}, rank_sum) - candidates.begin());
}

}  // namespace terracast
