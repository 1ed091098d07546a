#include "terracast/learn/dense_network.hpp"

#include "support.hpp"

namespace terracast {
namespace {

class DenseNetworkTest : public testing::TestWithParam<Activation> {};

TEST_P(DenseNetworkTest, GradientMatchesCentralDifferences) {
  const std::vector<double> numbers = test_signal(80);
  const Samples samples{{numbers.data(), 20, 3, 20}, std::span(numbers).last(20)};
  Random random(1);
  DenseNetwork network(3, {5, 4}, GetParam(), random);
  for (double& parameter : network.parameters()) parameter = random.uniform(-1, 1);
  const std::vector<double> gradient = network.gradient(samples);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    DenseNetwork moved = network;
    moved.parameters()[i] += 1e-6;
    const double above = moved.mean_squared_error(samples);
    moved.parameters()[i] -= 2e-6;
    EXPECT_NEAR(gradient[i], (above - moved.mean_squared_error(samples)) / 2e-6, 1e-7) << i;
  }
}

TEST_P(DenseNetworkTest, LearnsAProduct) {
  Random random(1);
  Matrix inputs(600, 2);
  for (double& value : inputs.values()) value = random.uniform(-1, 1);
  std::vector<double> targets(inputs.rows());
  for (std::size_t i = 0; i < targets.size(); ++i) targets[i] = inputs(i, 0) * inputs(i, 1);
  const Samples held_out{inputs.view().last_rows(100), std::span(targets).last(100)};
  DenseNetwork network(2, {8}, GetParam(), random);
  network.train({inputs.view().row_range(0, 500), std::span(targets).first(500)}, held_out,
                {.batches = 2000, .rate = 0.03}, random);
  EXPECT_LT(network.mean_squared_error(held_out), 1e-3);  // The targets' variance is 0.11.
}

INSTANTIATE_TEST_SUITE_P(Activations, DenseNetworkTest, testing::Values(Activation::tanh, Activation::morlet));

}  // namespace
}  // namespace terracast
