#include "support.hpp"
#include "terracast/core/matrix.hpp"
#include "terracast/signal/gaps.hpp"
#include "terracast/signal/wavelet.hpp"

namespace terracast {
namespace {

// PyWavelets 1.8: wavedec and waverec with db6, level 3, details zeroed, on the signal rolled by 5 to our phase.
TEST(Wavelet, MatchesPyWaveletsAwayFromTheEnds) {
  const std::vector<double> smooth = wavelet_smooth(test_signal(256), 3);
  EXPECT_NEAR(smooth[100], 0.37133828061394963, 1e-12);
  EXPECT_NEAR(smooth[128], 0.14027600822708486, 1e-12);
  EXPECT_NEAR(smooth[151], 0.6424845687026103, 1e-12);
}

TEST(Wavelet, PassesALineUnchangedToItsEnds) {
  std::vector<double> line(203);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = 3 - 0.1 * static_cast<double>(i);
  EXPECT_THAT(wavelet_smooth(line, 3), testing::Pointwise(testing::DoubleNear(1e-12), line));
}

TEST(Gaps, AreFilledExactlyOnACubic) {
  std::vector<double> cubes{0, 1, missing, missing, 64, 125, missing, 343, 512};
  fill_gaps(cubes);
  EXPECT_THAT(cubes, testing::Pointwise(testing::DoubleNear(1e-12), {0, 1, 8, 27, 64, 125, 216, 343, 512}));
}

}  // namespace
}  // namespace terracast
