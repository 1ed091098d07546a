#include <algorithm>

#include "axes.hpp"
#include "empirical_covariance.hpp"
#include "methods_impl.hpp"
#include "mixture.hpp"
#include "terracast/core/parallel.hpp"

namespace terracast::velocity {
namespace {

constexpr std::size_t most_solved_at_once = 4000;
constexpr std::size_t neighbourhood = 300;
constexpr std::size_t points_at_once = 128;

/// Earth-centred km, in which the distance is the chord.
Matrix cartesian(std::span<const Frame> points) {
  Matrix result(points.size(), 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) result(i, axis) = earth_radius * points[i].up[axis];
  }
  return result;
}

class Collocation final : public Field {
 public:
  Collocation(const Network& network, std::span<const GaussianCovariance> covariances, const Pair& centre) {
    const Matrix sites = cartesian(network.frames());
    for (std::size_t c = 0; c < network.components; ++c) {
      const GaussianCovariance& fitted = covariances[c];
      Matrix map(3, 3);
      for (std::size_t axis = 0; axis < 3; ++axis) map(axis, axis) = 1 / fitted.length;
      Kriging::Layer layer{.centre = centre[c], .variance = fitted.variance};
      for (const Station& station : network.stations) {
        layer.values.push_back(centre[c] + station.velocity[c]);
        layer.noise.push_back(fitted.nugget + station.sigma[c] * station.sigma[c]);
      }
      components_.emplace_back(Correlation(Shape::gaussian, std::move(map), sites), std::vector{std::move(layer)});
      nugget_[c] = fitted.nugget;
    }
  }

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const override {
    std::vector<Estimate> result(points.size(), {.nugget = nugget_, .error_scale = 1});
    parallel_chunks(points.size(), points_at_once, threads, [&](std::size_t first, std::size_t count) {
      estimate(points.subspan(first, count), detail, std::span(result).subspan(first, count));
    });
    return result;
  }

 private:
  void estimate(std::span<const Frame> points, Detail detail, std::span<Estimate> out) const {
    std::vector<Axes> axes;
    for (const Frame& point : points) {
      // East and north turn at tan(latitude) / R, without bound at the poles.
      const double turning = point.up.z / std::max(point.north.z, 1e-6) / earth_radius;
      axes.push_back({.turning = {turning, 0}, .steps = {point.east, point.north}});
    }
    const Matrix positions = cartesian(points);
    std::vector<Kriging::Estimates> found;
    for (const Kriging& component : components_)
      found.append_range(component.at(positions, detail.errors, detail.gradient));
    set_estimates(found, axes, detail, out);
  }

  std::vector<Kriging> components_;
  Pair nugget_{};
};

}  // namespace

std::unique_ptr<Field> tlsc(const Network& network, const MethodSettings& /*settings*/, const Context& context) {
  Network rest = network;
  Rotation rotation;
  Pair centre{};
  if (network.is_horizontal()) {
    rotation = fit_rotation(network.stations);
    subtract(rotation, rest);
  } else {
    for (const Station& station : rest.stations) {
      centre[0] += station.velocity[0] / static_cast<double>(rest.stations.size());
    }
    for (Station& station : rest.stations) station.velocity[0] -= centre[0];
  }
  const std::vector<GaussianCovariance> covariances = fit_empirical_covariances(rest);
  if (rest.stations.size() <= most_solved_at_once) {
    return rotated(std::make_unique<Collocation>(rest, covariances, centre), rotation);
  }
  const Cover patches = cover(rest.positions(), neighbourhood, neighbourhood / 2);
  Fields fields(patches.size());
  parallel_for(patches.size(), context.threads, [&](std::size_t j) {
    fields[j] = std::make_unique<Collocation>(members_of(patches[j], rest), covariances, centre);
  });
  auto mosaic = std::make_unique<Mosaic>();
  mosaic->add_level(patches, std::move(fields));
  return rotated(std::move(mosaic), rotation);
}

}  // namespace terracast::velocity
