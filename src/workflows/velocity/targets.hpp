#pragma once

#include "terracast/workflows/velocity/velocity.hpp"

/// Where a field is wanted, and whether its network reaches there.
namespace terracast::velocity {

/// frame_at() for the nodes of a grid, with one sine and cosine for each line and column.
class NodeFrames {
 public:
  explicit NodeFrames(const Grid& grid);
  [[nodiscard]] Frame operator()(std::size_t node) const;

 private:
  std::vector<Frame> columns_;  ///< On the equator.
  std::vector<Frame> lines_;    ///< On the prime meridian.
};

/// From each point to the nearest station, in km. Points out of the network's reach get a notice.
/// @throws InputError for a point without a position.
[[nodiscard]] Numbers distances_to(const Network& network, const Table& points, const Context& context);

/// Around the stations, in whole steps.
[[nodiscard]] Region region_of(const Network& network, const Spacing& step);

/// @throws InputError if every node is masked.
[[nodiscard]] std::vector<std::size_t> unmasked_nodes(const Grid& grid, const Network& network,
                                                      const GridOptions& options, const Context& context);

}  // namespace terracast::velocity
