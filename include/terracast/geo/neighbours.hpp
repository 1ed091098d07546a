#pragma once

#include <memory>
#include <vector>

#include "terracast/geo/sphere.hpp"

namespace terracast {

struct Neighbour {
  std::size_t index = 0;
  double distance = 0;  ///< Chord, km.
};

/// A k-d tree of unit vectors. Threads may share it.
class NeighbourIndex {
 public:
  explicit NeighbourIndex(std::vector<Vector3> points);
  ~NeighbourIndex();
  NeighbourIndex(const NeighbourIndex&) = delete;
  NeighbourIndex& operator=(const NeighbourIndex&) = delete;

  [[nodiscard]] Neighbour nearest(const Vector3& point) const;
  /// Nearest first; all of them if there are fewer than `count`.
  [[nodiscard]] std::vector<Neighbour> nearest(const Vector3& point, std::size_t count) const;
  /// In no particular order.
  [[nodiscard]] std::vector<Neighbour> within(const Vector3& point, double km) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace terracast
