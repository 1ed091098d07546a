#include <numeric>

#include "support.hpp"
#include "terracast/core/matrix.hpp"
#include "terracast/core/random.hpp"
#include "terracast/geo/blending.hpp"

namespace terracast {
namespace {

TEST(Sphere, LongitudesWrapAndJoin) {
  EXPECT_EQ(wrap_longitude(238.327), -121.673);
  EXPECT_EQ(wrap_longitude(180), -180);
  EXPECT_THAT(continuous_longitudes({{170, -175, 179}}), testing::ElementsAre(170, 185, 179));
}

TEST(Patches, TilesDropOnlyPatchesWithoutWeight) {
  Random random(1);
  std::vector<Vector3> stations(600);
  for (Vector3& station : stations) station = frame_at(20 * std::pow(random.normal(), 3), 10 * random.normal()).up;
  const std::vector<Patch> patches = cover(stations, 12, 4);
  std::vector<Frame> points(3000);
  for (Frame& point : points) point = frame_at(40 * random.normal(), random.uniform(-90, 90));
  std::vector<std::size_t> all(patches.size());
  std::ranges::iota(all, 0U);

  std::size_t seen = 0;
  for (const Tile& tile : make_tiles(points, {&patches, 1})) {
    std::vector<Frame> frames;
    for (const std::size_t p : tile.points) frames.push_back(points[p]);
    const auto few = blend_weights(frames, patches, tile.patches[0], false);
    Matrix weights(patches.size(), frames.size());
    for (std::size_t c = 0; c < few.size(); ++c) {
      for (const Share& share : few[c]) weights(tile.patches[0][c], share.index) = share.weight;
    }
    for (std::size_t p = 0; p < frames.size(); ++p, ++seen) {
      std::vector<double> alone;
      for (const auto& shares : blend_weights({&frames[p], 1}, patches, all, false)) {
        alone.push_back(shares.empty() ? 0 : shares[0].weight);
      }
      EXPECT_NEAR(std::reduce(alone.begin(), alone.end()), 1, 1e-12);
      EXPECT_THAT(alone, testing::Pointwise(testing::DoubleNear(1e-12), weights.col(p)));
    }
  }
  EXPECT_EQ(seen, points.size());
}

}  // namespace
}  // namespace terracast
