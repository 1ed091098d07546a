#include "terracast/signal/grid_filter.hpp"

#include "support.hpp"

namespace terracast {
namespace {

TEST(GridFilter, TreatsASpikeAsItsWeightsSay) {
  Matrix spike(3, 3);
  spike(1, 1) = 2;
  const double ring = 4 * std::exp(-0.5) + 4 * std::exp(-1.0);
  EXPECT_DOUBLE_EQ(filtered(spike, GridFilter::mean)(0, 0), 2.0 / 9);
  EXPECT_DOUBLE_EQ(filtered(spike, GridFilter::gaussian)(1, 1), 2 / (1 + ring));
  EXPECT_DOUBLE_EQ(filtered(spike, GridFilter::median)(1, 1), 0);
  EXPECT_DOUBLE_EQ(filtered(spike, GridFilter::bilateral)(1, 1), 2 / (1 + ring * std::exp(-2.0)));
  EXPECT_DOUBLE_EQ(filtered(spike, GridFilter::kernel_density)(1, 1), 2 / (1 + 8 * std::exp(-2.0)));
  EXPECT_DOUBLE_EQ(roughness(spike), 2 * 8.0 / 6);
  EXPECT_DOUBLE_EQ(mean_squared_change(spike, Matrix(3, 3)), 4.0 / 9);
}

TEST(GridFilter, LeavesMaskedNodesAlone) {
  Matrix grid(2, 2, 5);
  grid(0, 0) = missing;
  EXPECT_THAT(filtered(grid, GridFilter::mean).values(), testing::ElementsAre(testing::IsNan(), 5, 5, 5));
}

}  // namespace
}  // namespace terracast
