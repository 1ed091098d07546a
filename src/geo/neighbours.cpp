#include "terracast/geo/neighbours.hpp"

#include <array>
#include <nanoflann.hpp>

namespace terracast {
namespace {

struct Cloud {
  std::vector<Vector3> points;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

std::array<double, 3> coordinates(const Vector3& point) { return {point.x, point.y, point.z}; }

Neighbour neighbour(std::size_t index, double squared_distance) {
  return {index, earth_radius * std::sqrt(squared_distance)};
}

}  // namespace

struct NeighbourIndex::Tree {
  Cloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3> index{3, cloud};
};

NeighbourIndex::NeighbourIndex(std::vector<Vector3> points) : tree_(std::make_unique<Tree>(Cloud{std::move(points)})) {}

NeighbourIndex::~NeighbourIndex() = default;

Neighbour NeighbourIndex::nearest(const Vector3& point) const {
  std::uint32_t index = 0;
  double squared = 0;
  tree_->index.knnSearch(coordinates(point).data(), 1, &index, &squared);
  return neighbour(index, squared);
}

std::vector<Neighbour> NeighbourIndex::nearest(const Vector3& point, std::size_t count) const {
  std::vector<std::uint32_t> indices(count);
  std::vector<double> squared(count);
  std::vector<Neighbour> found(
      tree_->index.knnSearch(coordinates(point).data(), count, indices.data(), squared.data()));
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = neighbour(indices[i], squared[i]);
  return found;
}

std::vector<Neighbour> NeighbourIndex::within(const Vector3& point, double km) const {
  std::vector<nanoflann::ResultItem<std::uint32_t, double>> items;
  std::vector<Neighbour> found(
      tree_->index.radiusSearch(coordinates(point).data(), std::pow(km / earth_radius, 2), items, {0, false}));
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = neighbour(items[i].first, items[i].second);
  return found;
}

}  // namespace terracast
