#include "charted.hpp"

#include <algorithm>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

/// The distance of each row from a centre.
std::vector<double> distances(const Matrix& rows, const Pair& centre) {
  std::vector<double> result(rows.rows());
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t k = 0; k < rows.cols(); ++k) result[i] += (rows(i, k) - centre[k]) * (rows(i, k) - centre[k]);
    result[i] = std::sqrt(result[i]);
  }
  return result;
}

}  // namespace

Charted::Charted(const Network& patch, const Chart& chart)
    : sites(patch.stations.size(), 2), velocities(sites.rows(), patch.components), error_variances(velocities) {
  for (std::size_t i = 0; i < sites.rows(); ++i) {
    const Station& station = patch.stations[i];
    const Chart::Place place = chart.place(station.frame);
    sites(i, 0) = place.position[0];
    sites(i, 1) = place.position[1];
    const auto [c, s] = patch.is_horizontal() ? place.axes.east : Pair{1, 0};
    for (std::size_t k = 0; k < patch.components; ++k) {
      const Pair axis = k == 0 ? Pair{c, -s} : Pair{s, c};
      const double east = axis[0] * station.sigma[0];
      const double north = axis[1] * station.sigma[1];
      velocities(i, k) = axis[0] * station.velocity[0] + axis[1] * station.velocity[1];
      error_variances(i, k) = east * east + north * north + 2 * station.corr * east * north;
    }
  }
}

Spread::Spread(const Matrix& rows) {
  std::vector<double> weights(rows.rows(), 1);
  for (int pass = 0; pass < 8; ++pass) {  // Weiszfeld's iteration towards the spatial median.
    for (std::size_t k = 0; k < rows.cols(); ++k) centre[k] = dot(weights, rows.col(k)) / sum(weights);
    std::ranges::transform(distances(rows, centre), weights.begin(), [](double d) { return 1 / (d + 0.01); });
  }
  const std::vector<double> sizes = distances(rows, centre);
  const double cap = 3 * quantile(sizes, 0.8) + 1e-9;
  Matrix capped(rows.rows(), 2);
  for (std::size_t k = 0; k < rows.cols(); ++k) {
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      capped(i, k) = (rows(i, k) - centre[k]) / std::max(1.0, sizes[i] / cap);
    }
  }
  for (std::size_t i = 0; i < 4; ++i) {
    const auto a = capped.col(i / 2);
    const auto b = capped.col(i % 2);
    covariance[i / 2][i % 2] = dot(a, b) / static_cast<double>(a.size()) - mean(a) * mean(b);
  }
}

Chart principal_chart(const Network& patch, double radius) {
  const Frame& centre = patch.stations.front().frame;
  const Charted plain(patch, Chart(centre, radius));
  const auto covariance = Spread(patch.is_horizontal() ? plain.velocities : plain.sites).covariance;
  return {centre, radius, std::atan2(2 * covariance[0][1], covariance[0][0] - covariance[1][1]) / 2};
}

}  // namespace terracast::velocity
