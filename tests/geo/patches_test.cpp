#include "terracast/geo/patches.hpp"

#include <numeric>

#include "support.hpp"
#include "terracast/core/random.hpp"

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
  std::vector<Share> shares;
  for (const Tile& tile : make_tiles(points, patches)) {
    for (const std::size_t p : tile.points) {
      std::vector<double> difference(patches.size());
      blend_weights(points[p], patches, all, shares);
      for (const Share& share : shares) difference[share.index] = share.weight;
      EXPECT_NEAR(std::reduce(difference.begin(), difference.end()), 1, 1e-12);
      blend_weights(points[p], patches, tile.patches, shares);
      for (const Share& share : shares) difference[tile.patches[share.index]] -= share.weight;
      EXPECT_THAT(difference, testing::Each(testing::DoubleNear(0, 1e-12)));
      ++seen;
    }
  }
  EXPECT_EQ(seen, points.size());
}

}  // namespace
}  // namespace terracast
