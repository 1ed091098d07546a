#include "terracast/signal/tvfemd.hpp"

#include <complex>
#include <numbers>

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/signal/embedding.hpp"
#include "terracast/signal/envelope.hpp"
#include "terracast/signal/hilbert.hpp"

namespace terracast {
namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

/// The definition: turn each positive frequency of the discrete Fourier transform by a quarter cycle.
std::vector<double> hilbert_by_sums(const std::vector<double>& x) {
  const auto n = static_cast<double>(x.size());
  std::vector<double> result(x.size());
  for (std::size_t k = 1; 2 * k < x.size(); ++k) {
    std::complex<double> amplitude;
    for (std::size_t t = 0; t < x.size(); ++t)
      amplitude += x[t] * std::polar(1.0, -2 * pi * static_cast<double>(k * t) / n);
    for (std::size_t t = 0; t < x.size(); ++t)
      result[t] += 2 / n * std::imag(amplitude * std::polar(1.0, 2 * pi * static_cast<double>(k * t) / n));
  }
  return result;
}

TEST(Convolution, MatchesItsSumsAroundEachPowerOfTwo) {
  Random random(1);
  for (const std::size_t length : {1U, 7U, 8U, 9U, 16U, 17U, 255U, 256U, 257U}) {
    std::vector<double> kernel(2 * length - 1);
    for (double& value : kernel) value = random.normal();
    const std::vector<double> x = test_signal(length, 3);
    std::vector<double> sums(length);
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t j = 0; j < length; ++j) sums[i] += kernel[length - 1 + i - j] * x[j];
    }
    EXPECT_THAT(Convolution(kernel)(x), Pointwise(DoubleNear(1e-11), sums)) << length;
  }
}

TEST(Hilbert, MatchesItsDefinitionAtEvenOddAndPrimeLengths) {
  for (const std::size_t length : {2U, 16U, 45U, 97U, 100U}) {
    const std::vector<double> x = test_signal(length, 3);
    EXPECT_THAT(Hilbert(length)(x), Pointwise(DoubleNear(1e-11), hilbert_by_sums(x))) << length;
  }
}

TEST(Envelope, VectorArctangentMatchesTheLibrary) {
  std::vector<double> y = test_signal(500);
  std::vector<double> x = test_signal(500, 0.1, -2);
  y[0] = x[0] = x[1] = y[2] = 0;
  std::vector<double> angles = y;
  atan2_in_place(angles, x);
  for (std::size_t i = 0; i < y.size(); ++i) EXPECT_NEAR(angles[i], std::atan2(y[i], x[i]), 1e-15);
}

TEST(Envelope, FlatTopsCountOnceAndEndsNever) {
  const Extrema found = extrema_of(std::vector<double>{5, 5, 1, 2, 2, 3, 3, 0, 0, 0, 4, 4});
  EXPECT_THAT(found.minima, ElementsAre(2, 8));
  EXPECT_THAT(found.maxima, ElementsAre(6));
}

TEST(Envelope, PchipMatchesScipy) {
  // PchipInterpolator([1, 2, 5, 7], [0, 3, 4, 1])(range(9))
  const std::vector<double> values{9, 0, 3, 9, 9, 4, 9, 1, 9};
  EXPECT_THAT(pchip(values, std::vector<std::size_t>{1, 2, 5, 7}, 9),
              Pointwise(DoubleNear(1e-7),
                        std::vector<double>{-1.05128205, 0, 3, 3.56695157, 3.89458689, 4, 3.05833333, 1, -1.025}));
}

TEST(Envelope, ASteadyToneHasTheGreatestEntropy) {
  Matrix tone(200, 1);
  for (std::size_t i = 0; i < 200; ++i) tone(i, 0) = std::cos(2 * pi * static_cast<double>(i) / 20);
  EXPECT_NEAR(envelope_entropy(tone), std::log(200), 1e-12);
  EXPECT_LT(envelope_entropy(MatrixView(test_signal(200))), std::log(200) - 0.05);
}

TEST(Embedding, TheHenonMapNeedsFewerDimensionsThanNoise) {
  std::vector<double> x{0.1, 0.1};
  while (x.size() < 1100) x.push_back(1 - 1.4 * x.back() * x.back() + 0.3 * x[x.size() - 2]);
  // Its E1(2) lies at the rule's threshold, so the answer depends on the stretch of orbit.
  EXPECT_THAT(embedding_dimension(std::span(x).last(1000)), testing::AnyOf(2, 3));
  Random random(1);
  for (double& value : x) value = random.normal();
  EXPECT_GT(embedding_dimension(x), 5);
}

TEST(Tvfemd, SeparatesTwoTonesAtAPrimeLength) {
  std::vector<double> fast(1009);
  std::vector<double> both(fast.size());
  for (std::size_t i = 0; i < fast.size(); ++i) {
    fast[i] = std::cos(0.6 * static_cast<double>(i));
    both[i] = fast[i] + 0.7 * std::sin(0.11 * static_cast<double>(i));
  }
  const Matrix components = tvfemd(both);
  for (std::size_t i = 150; i < 850; ++i) EXPECT_NEAR(components(i, 0), fast[i], 0.02);
}

// The values are those of a NumPy version that fits its splines to the whole of both margins.
TEST(Tvfemd, ALongSignalLosesNothingByItsShorterMargins) {
  std::vector<double> x(6000);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto t = static_cast<double>(i);
    x[i] = std::cos(0.9 * t + 2e-5 * t * t) + 0.7 * std::sin(0.21 * t) + 0.5 * std::sin(0.013 * t);
  }
  const Matrix parts = tvfemd(x, {.most_components = 3});
  EXPECT_THAT((std::vector{parts(0, 0), parts(3000, 0), parts(5999, 0), parts(0, 1), parts(5999, 1)}),
              Pointwise(DoubleNear(1e-8), std::vector{0.8188925811811, -0.6671177304168, 0.7352989741396,
                                                      -0.2364868199331, -0.4909285495287}));
}

TEST(Tvfemd, ComponentsSumToAnySignal) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<double> x(16 + random.index(200));
    const double coarseness = trial % 3 == 0 ? 0.3 : 1e6;
    double level = 0;
    for (double& value : x) value = std::round(coarseness * (level += random.normal())) / coarseness;
    const Matrix parts = tvfemd(x, {random.uniform(0.01, 0.8), 2 + static_cast<int>(random.index(39)), 4});
    std::vector<double> total(x.size());
    double largest = 1;
    for (std::size_t c = 0; c < parts.cols(); ++c) add_scaled(total, parts.col(c));
    for (const double value : parts.values()) largest = std::max(largest, std::abs(value));
    EXPECT_THAT(total, Pointwise(DoubleNear(1e-14 * largest), x)) << trial;
  }
  EXPECT_EQ(tvfemd(std::vector(50, 2.0)).cols(), 1);
  EXPECT_THAT(refusal([] { return tvfemd(std::vector(50, missing)); }), testing::HasSubstr("without gaps"));
}

}  // namespace
}  // namespace terracast
