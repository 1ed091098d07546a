#include "terracast/learn/kmeans.hpp"

#include "support.hpp"

namespace terracast {
namespace {

Matrix three_clouds() {
  const std::vector<double> noise = test_signal(180);
  Matrix points(MatrixView(noise.data(), 90, 2, 90));
  for (std::size_t i = 0; i < points.rows(); ++i) points(i, i % 2) += 4.0 * (i % 3 == 0 ? 0 : 1);
  return points;
}

// scikit-learn: KMeans(3, n_init=100), silhouette_score, davies_bouldin_score, calinski_harabasz_score.
TEST(Kmeans, MatchesScikitLearn) {
  const Matrix points = three_clouds();
  const Clustering clustering = kmeans(points, 3, 100, 1, 2);
  EXPECT_NEAR(clustering.inertia, 119.84176147993017, 1e-9);
  const ClusterIndices indices = cluster_indices(points, clustering);
  EXPECT_NEAR(indices.silhouette, 0.5995119155738149, 1e-9);
  EXPECT_NEAR(indices.davies_bouldin, 0.5545222479028578, 1e-9);
  EXPECT_NEAR(indices.calinski_harabasz, 227.48437416988227, 1e-9);
}

TEST(Kmeans, RanksByAllThreeIndices) {
  EXPECT_EQ(best_ranked({{{0.9, 3, 10}, {0.5, 1, 30}, {0.1, 2, 20}}}), 1);
  EXPECT_EQ(best_ranked({{{0.5, 1, 10}, {0.5, 1, 10}}}), 0);
}

}  // namespace
}  // namespace terracast
