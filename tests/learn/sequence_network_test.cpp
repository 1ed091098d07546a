#include "terracast/learn/sequence_network.hpp"

#include <omp.h>

#include <numbers>
#include <numeric>

#include "support.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/stop.hpp"
#include "terracast/learn/attention.hpp"
#include "terracast/learn/small_product.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

using Floats = std::vector<float>;

constexpr std::size_t cases = 2;
constexpr std::size_t steps = 12;
constexpr std::size_t width = 6;
constexpr std::size_t head_width = 3;

Floats noise(std::uint64_t seed) {
  Random random(seed);
  Floats values(cases * steps * width);
  for (float& value : values) value = static_cast<float>(random.normal());
  return values;
}

Attention attention(int sparsity, bool causal) { return Attention({cases, 2, steps, steps, width, causal, sparsity}); }

Floats attend(Attention layer, const Floats& q, const Floats& k, const Floats& v) {
  Floats out(q.size());
  layer.forward(q.data(), k.data(), v.data(), out.data());
  return out;
}

/// Element `at` of softmax(q k' / sqrt(d)) v, as Vaswani et al. (2017) define it.
double textbook(const Floats& q, const Floats& k, const Floats& v, std::size_t at, bool causal) {
  const std::size_t first = at / (steps * width) * steps * width;
  const std::size_t head = at % width / head_width * head_width;
  const std::size_t query = at / width % steps;
  double total = 0;
  double weighted = 0;
  for (std::size_t key = 0; key < (causal ? query + 1 : steps); ++key) {
    const float* a = &q[first + query * width + head];
    const double weight =
        std::exp(std::inner_product(a, a + head_width, &k[first + key * width + head], 0.0) / std::numbers::sqrt3);
    total += weight;
    weighted += weight * v[first + key * width + at % width];
  }
  return weighted / total;
}

TEST(SmallProduct, EqualsThePlainSumsAtEverySize) {
  const Floats a = noise(1);
  const Floats b = noise(2);
  constexpr std::size_t terms = 3;
  for (std::size_t shape = 0; shape < 9UZ * 45; ++shape) {
    const std::size_t rows = 1 + shape / 45;
    const std::size_t cols = 1 + shape % 45;
    Floats out(rows * cols);
    compute({rows, cols, terms, a.data(), 1, rows, b.data(), cols, out.data(), cols});
    for (std::size_t i = 0; i < out.size(); ++i) {
      float expected = 0;
      for (std::size_t term = 0; term < terms; ++term)
        expected += a[term * rows + i / cols] * b[term * cols + i % cols];
      ASSERT_NEAR(out[i], expected, 1e-5);
    }
  }
}

TEST(Attention, IsFullAttentionWhenItKeepsEveryQuery) {
  const std::array in{noise(1), noise(2), noise(3)};
  for (const bool causal : {false, true}) {
    const Floats out = attend(attention(4, causal), in[0], in[1], in[2]);  // 4 ceil(ln 12) = 12
    EXPECT_EQ(out, attend(attention(0, causal), in[0], in[1], in[2]));
    for (std::size_t i = 0; i < out.size(); ++i) ASSERT_NEAR(out[i], textbook(in[0], in[1], in[2], i, causal), 2e-5);
  }
}

TEST(Attention, GivesIdleQueriesTheMeanOrRunningSum) {
  const std::array in{noise(1), noise(2), noise(3)};
  double mean_value = 0;
  for (std::size_t step = 0; step < steps; ++step) mean_value += in[2][step * width] / double{steps};
  for (const bool causal : {false, true}) {
    const Floats out = attend(attention(1, causal), in[0], in[1], in[2]);
    double running_sum = 0;
    int attending = 0;
    for (std::size_t at = 0; at < steps * width; at += width) {
      running_sum += in[2][at];
      if (std::abs(out[at] - (causal ? running_sum : mean_value)) < 2e-5) continue;
      EXPECT_NEAR(out[at], textbook(in[0], in[1], in[2], at, causal), 2e-5);
      ++attending;
    }
    // Of ceil(ln 12) = 3. Under the mask, the first query gets the same either way.
    EXPECT_THAT(attending, testing::AnyOf(3, causal ? 2 : 3));
  }
}

TEST(Attention, DerivativesMatchDifferences) {
  std::array in{noise(1), noise(2), noise(3)};
  const Floats weights = noise(4);
  for (const auto& [sparsity, causal] : {std::pair(0, false), std::pair(2, false), std::pair(2, true)}) {
    Attention layer = attention(sparsity, causal);
    std::array gradients = in;
    layer.forward(in[0].data(), in[1].data(), in[2].data(), gradients[0].data());
    layer.backward(in[0].data(), in[1].data(), in[2].data(), weights.data(),
                   {gradients[0].data(), gradients[1].data(), gradients[2].data()});
    const auto loss = [&](std::size_t array, std::size_t i, float change) {
      std::array moved = in;
      moved[array][i] += change;
      const Floats out = attend(layer, moved[0], moved[1], moved[2]);
      return std::inner_product(out.begin(), out.end(), weights.begin(), 0.0);
    };
    for (std::size_t n = 0; n < 3 * weights.size(); n += 7) {
      ASSERT_NEAR(gradients[n % 3][n / 3], (loss(n % 3, n / 3, 4e-3F) - loss(n % 3, n / 3, -4e-3F)) / 8e-3, 5e-3);
    }
  }
}

class Networks : public testing::TestWithParam<Architecture> {
 protected:
  /// Two inputs over 8 steps. The outputs need the last step, and one from three steps before it.
  Networks() {
    Random random(3);
    for (double& value : x.values()) value = random.normal();
    for (std::size_t row = 0; row < x.rows(); ++row) {
      y(row, 0) = x(row, 15);
      y(row, 1) = x(row, 8);
    }
  }
  [[nodiscard]] SequenceNetwork fit(int epochs) const {
    return fit_sequence_network(
        x.view().row_range(0, 500), y.view().row_range(0, 500),
        {.architecture = GetParam(), .window = 8, .width = 16, .epochs = epochs, .rate = 0.01, .sparsity = 2});
  }

  Matrix x{600, 16};
  Matrix y{600, 2};
};

TEST_P(Networks, LearnFromTheirWindow) {
  const Matrix predicted = fit(40).predict(x.view().last_rows(100));
  for (const std::size_t output : {0U, 1U}) EXPECT_GT(correlation(predicted.col(output), y.col(output).last(100)), 0.9);
}

TEST_P(Networks, ForecastDoesNotDependOnItsBatch) {
  const SequenceNetwork network = fit(1);
  const Matrix together = network.predict(x);
  for (std::size_t row = 0; row < x.rows(); row += 13) {
    ASSERT_EQ(network.predict(x.view().row_range(row, 1))(0, 1), together(row, 1));
  }
}

TEST_P(Networks, RepeatOnAnyThreadAndLeaveTheThreadCountAlone) {
  const int threads = omp_get_max_threads();
  std::array<Floats, 2> weights;
  parallel_for(2, 2, [&](std::size_t i) { weights[i] = fit(2).weights; });
  EXPECT_EQ(weights[0], weights[1]);
  EXPECT_EQ(weights[0], fit(2).weights);
  EXPECT_EQ(omp_get_max_threads(), threads);
}

TEST_P(Networks, StopOnRequest) {
  const SequenceNetwork network = fit(1);
  std::stop_source source;  // NOLINT(misc-const-correctness): request_stop() is const only in libstdc++
  source.request_stop();
  const StopScope scope(source.get_token());
  EXPECT_THROW(std::ignore = fit(1), Stopped);
  EXPECT_THROW(std::ignore = network.predict(x), Stopped);
}

TEST_P(Networks, RefuseCasesOfAnotherShape) {
  EXPECT_THAT(refusal([&] { return fit(1).predict(y); }), testing::HasSubstr("window of 8 steps"));
}

INSTANTIATE_TEST_SUITE_P(Both, Networks, testing::Values(Architecture::lstm, Architecture::informer));

}  // namespace
}  // namespace terracast
