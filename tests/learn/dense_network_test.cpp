#include "terracast/learn/dense_network.hpp"

#include "support.hpp"

namespace terracast {
namespace {

/// The mean squared error of a 3-5-4-1 network, written plainly and in double precision.
double reference_error(std::span<const double> parameters, Activation activation, const Samples& samples) {
  double total = 0;
  for (std::size_t row = 0; row < samples.targets.size(); ++row) {
    std::vector values{samples.inputs(row, 0), samples.inputs(row, 1), samples.inputs(row, 2)};
    auto next = parameters.begin();
    for (const std::size_t units : {5U, 4U, 1U}) {
      std::vector<double> sums(units);
      for (double& sum : sums) {
        for (const double value : values) sum += value * *next++;
      }
      for (double& u : sums) {
        u += *next++;
        if (units > 1) u = activation == Activation::tanh ? std::tanh(u) : std::cos(1.75 * u) * std::exp(-u * u / 2);
      }
      values = sums;
    }
    total += std::pow(values[0] - samples.targets[row], 2);
  }
  return total / static_cast<double>(samples.targets.size());
}

class DenseNetworkTest : public testing::TestWithParam<Activation> {};

TEST_P(DenseNetworkTest, GradientMatchesCentralDifferences) {
  const std::vector<double> numbers = test_signal(80);
  const Samples samples{{numbers.data(), 20, 3, 20}, std::span(numbers).last(20)};
  Random random(1);
  DenseNetwork network(3, {5, 4}, GetParam(), random);
  for (float& parameter : network.parameters()) parameter = static_cast<float>(random.uniform(-1, 1));
  const std::vector<double> exact(network.parameters().begin(), network.parameters().end());
  EXPECT_NEAR(network.mean_squared_error(samples), reference_error(exact, GetParam(), samples), 1e-5);
  const std::vector<float> gradient = network.gradient(samples);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    std::vector<double> moved = exact;
    moved[i] += 1e-6;
    const double above = reference_error(moved, GetParam(), samples);
    moved[i] -= 2e-6;
    EXPECT_NEAR(gradient[i], (above - reference_error(moved, GetParam(), samples)) / 2e-6, 1e-5) << i;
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
