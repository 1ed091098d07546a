#include <numbers>

#include "support.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/gp/process.hpp"
#include "terracast/gp/weakened.hpp"

namespace terracast {
namespace {

Matrix random_matrix(std::size_t rows, std::size_t cols, Random& random) {
  Matrix result(rows, cols);
  for (double& value : result.values()) value = random.normal();
  return result;
}

TEST(Kernel, HasTheTextbookValues) {
  Matrix sites(2, 2);
  sites(1, 0) = 3;
  sites(1, 1) = 4;
  const std::vector theta{std::numbers::ln10, std::numbers::ln2};
  const auto between = [&](const Kernel& kernel) { return kernel.covariance(theta, sites, sites, false).values(0, 1); };
  const Kernel gaussian = stationary(Shape::gaussian, lengths({0, 0}));
  const Kernel exponential = stationary(Shape::exponential, lengths({0, 0}));
  EXPECT_NEAR(between(stationary(Shape::matern32, lengths({0, 0}))), 1.5 * std::exp(-0.5), 1e-14);
  EXPECT_NEAR(between(scaled(1, gaussian) + constant(7)), 4 * std::exp(-0.25) + 7, 1e-14);
  EXPECT_NEAR(between(gaussian * exponential), std::exp(-0.75), 1e-14);
}

TEST(Likelihood, GradientOfAComposedKernelMatchesCentralDifferences) {
  Random random(1);
  const Kernel kernel = scaled(0, stationary(Shape::matern32, ellipse(1, 2, 3))) + constant(2) +
                        scaled(4, stationary(Shape::exponential, lengths({5, 1})) *
                                      stationary(Shape::gaussian, lengths({6, 6})) * falling(1, 6));
  Observed data{kernel, random_matrix(25, 2, random), random_matrix(25, 3, random), {{7, std::vector(25, 0.3)}}};
  data.targets(4, 0) = data.targets(9, 0) = data.targets(9, 2) = missing;
  std::vector<double> theta(8);
  for (double& value : theta) value = 0.3 * random.normal();
  std::vector<double> gradient(8);
  std::vector<double> unused(8);
  std::ignore = negative_log_likelihood(data, theta, gradient);
  for (std::size_t i = 0; i < theta.size(); ++i) {
    std::vector<double> moved = theta;
    moved[i] += 1e-5;
    const double above = negative_log_likelihood(data, moved, unused);
    moved[i] -= 2e-5;
    EXPECT_NEAR(gradient[i], (above - negative_log_likelihood(data, moved, unused)) / 2e-5, 1e-6) << i;
  }
}

TEST(Likelihood, RecoversTheParametersOfASimulation) {
  Random random(1);
  const std::vector truth{std::log(3.0), std::log(0.7), std::log(0.4)};
  std::vector<Observed> data{{scaled(0, stationary(Shape::matern32, lengths({1, 1}))),
                              random_matrix(60, 2, random),
                              {},
                              {{2, std::vector(60, 1.0)}}}};
  data[0].targets =
      product(cholesky(data[0].covariance(truth).values).value_or(Matrix()), random_matrix(60, 100, random));
  EXPECT_THAT(fit_parameters(data, std::vector(3, Prior{0, 10})), testing::Pointwise(testing::DoubleNear(0.07), truth));
}

TEST(Likelihood, AGapEqualsLeavingTheSiteOut) {
  Random random(1);
  const Kernel kernel = stationary(Shape::matern32, lengths({0, 0}));
  Observed all{kernel, random_matrix(9, 2, random), random_matrix(9, 1, random), {{0, std::vector(9, 0.1)}}};
  all.targets(0, 0) = missing;
  const Observed rest{kernel,
                      Matrix(all.sites.view().last_rows(8)),
                      Matrix(all.targets.view().last_rows(8)),
                      {{0, std::vector(8, 0.1)}}};
  std::vector unused{0.0};
  EXPECT_NEAR(negative_log_likelihood(all, {{0.2}}, unused), negative_log_likelihood(rest, {{0.2}}, unused), 1e-10);
}

TEST(Weakened, EqualsInvertingAnew) {
  Random random(1);
  const Observed data{
      stationary(Shape::exponential, lengths({0, 0})), random_matrix(9, 2, random), random_matrix(9, 1, random), {}};
  Matrix covariance = data.covariance({{0.0}}).values;
  const Matrix precision = invert(covariance).value_or(Inverse{}).matrix;
  const std::vector extra{0.0, 0.5, 0.0, 0.0, std::numeric_limits<double>::infinity(), 0.0, 2.0, 0.0, 0.0};
  for (std::size_t i = 0; i < extra.size(); ++i) covariance(i, i) += std::min(extra[i], 1e14);
  const Posterior slow(covariance, data.targets);
  const Weakened fast(precision, extra);
  EXPECT_THAT(fast.weights(product(precision, data.targets)).values(),
              testing::Pointwise(testing::DoubleNear(1e-10), slow.weights().values()));
  EXPECT_THAT(fast.diagonal(), testing::Pointwise(testing::DoubleNear(1e-10), slow.precisions()));
}

TEST(Posterior, LeaveOneOutShortcutEqualsRefitting) {
  Random random(1);
  const Observed data{stationary(Shape::matern32, lengths({0, 0})),
                      random_matrix(37, 2, random),
                      random_matrix(37, 1, random),
                      {{0, std::vector(37, 0.1)}}};
  const Matrix covariance = data.covariance(std::vector{0.0}).values;
  const Posterior all(covariance, data.targets);
  const MatrixView others = covariance.view().last_rows(36);
  const Posterior without_first(Matrix(others.col_range(1, 36)), data.targets.view().last_rows(36));
  const Matrix explained = without_first.whitened(Matrix(others.col_range(0, 1)));
  EXPECT_NEAR(all.weights()(0, 0) / all.precisions()[0],
              data.targets(0, 0) - without_first.mean(others.col_range(0, 1))(0, 0), 1e-10);
  EXPECT_NEAR(1 / all.precisions()[0], covariance(0, 0) - dot(explained.values(), explained.values()), 1e-10);
}

}  // namespace
}  // namespace terracast
