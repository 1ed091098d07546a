#include <numbers>

#include "support.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/gp/kriging.hpp"
#include "terracast/gp/outliers.hpp"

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

TEST(Correlation, MatchesTheLibrarysExponentialAndSumsLikeAProduct) {
  Random random(1);
  Matrix map(2, 2);
  map(0, 0) = map(1, 1) = 8;
  const Matrix sites = random_matrix(21, 2, random);
  const Matrix points = random_matrix(300, 2, random);
  const Matrix weights = random_matrix(21, 2, random);
  const Matrix k = Correlation(Shape::exponential, map, sites).at(points).k;
  for (std::size_t p = 0; p < points.rows(); ++p) {
    const double r = 8 * std::hypot(points(p, 0) - sites(0, 0), points(p, 1) - sites(0, 1));
    EXPECT_NEAR(k(0, p) / std::exp(-r), 1, 5e-14);
  }
  for (const Shape shape : {Shape::gaussian, Shape::matern32, Shape::exponential}) {
    const Correlation correlation(shape, map, sites);
    EXPECT_THAT(
        correlation.sums(points, weights).values(),
        testing::Pointwise(testing::DoubleNear(1e-12), cross_product(correlation.at(points).k, weights).values()));
  }
}

TEST(Likelihood, EqualsLapacksAtEverySizeOfBlock) {
  Random random(1);
  for (const std::size_t size : {1U, 7U, 8U, 9U, 64U, 123U, 401U}) {
    Observed data{stationary(Shape::matern32, lengths({0, 0})),
                  random_matrix(size, 2, random),
                  random_matrix(size, 1, random),
                  {{0, std::vector(size, 1e-4)}}};
    const Inverse inverse = invert(data.covariance({{0.0}}).values).value_or(Inverse{});
    const double twice =
        dot(product(inverse.matrix, data.targets).values(), data.targets.values()) + inverse.log_determinant;
    std::vector unused{0.0};
    EXPECT_NEAR(2 * negative_log_likelihood(data, {{0.0}}, unused), twice, 1e-8 * std::abs(twice)) << size;
    data.noise[0].factors.back() = -2;
    EXPECT_GT(negative_log_likelihood(data, {{0.0}}, unused), 1e99) << size;
  }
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
  const Matrix anew = slow.precision();
  const std::vector<double> diagonal = fast.diagonal();
  ASSERT_EQ(diagonal.size(), anew.rows());
  for (std::size_t i = 0; i < diagonal.size(); ++i) EXPECT_NEAR(diagonal[i], anew(i, i), 1e-10);

  const Matrix cross = random_matrix(9, 4, random);
  const std::vector<double> lost = Losses(precision, cross).of(fast, {{3, 1}});
  const Matrix whole = cross_product(cross, product(precision, cross));
  EXPECT_THAT(lost, testing::Pointwise(testing::DoubleNear(1e-10), {whole(3, 3) - slow.explained(cross)[3],
                                                                    whole(1, 1) - slow.explained(cross)[1]}));
}

TEST(Outliers, BothWaysFindTheOneBadSite) {
  Random random(1);
  Observed data{
      stationary(Shape::matern32, lengths({0, 0})), random_matrix(50, 2, random), {}, {{0, std::vector(50, 0.01)}}};
  const Matrix covariance = data.covariance({{0.0}}).values;
  data.targets = product(cholesky(covariance).value_or(Matrix()), random_matrix(50, 1, random));
  data.targets(7, 0) += 10;
  const Matrix precision = Posterior(covariance, data.targets).precision();
  EXPECT_THAT(screen_sites(precision, data.targets, std::vector(50, 0.0), 5).dropped, testing::ElementsAre(7));
  std::vector<double> misfits = reweight({&data, 1}, {{0.0}}, std::vector(50, 1.0), 5, 8).misfits;
  EXPECT_NEAR(std::exchange(misfits[7], 0), 100, 10);
  EXPECT_THAT(misfits, testing::Each(testing::Lt(4)));
}

TEST(Kriging, OneSiteByHand) {
  const Kriging kriging({Shape::gaussian, Matrix(1, 1, 1), Matrix(1, 1)}, {{{7}, {1}, 2, 3, 1}});
  const Kriging::Estimates found = kriging.at(Matrix(1, 1, 1), true, true).front();
  const double k = std::exp(-1);  // The site's variance is 3 + 1 + 1, and its residual 7 - 2.
  EXPECT_NEAR(found.mean[0], 2 + (3 * k + 1), 1e-9);
  EXPECT_NEAR(found.variance[0], 4 - std::pow(3 * k + 1, 2) / 5, 1e-9);
  EXPECT_NEAR(found.slope(0, 0), -6 * k, 1e-9);
  EXPECT_NEAR(found.slope_covariance(0, 0), 6 - 36 * k * k / 5, 1e-9);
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
  EXPECT_NEAR(all.weights()(0, 0) / all.precision()(0, 0),
              data.targets(0, 0) - without_first.mean(others.col_range(0, 1))(0, 0), 1e-10);
  EXPECT_NEAR(1 / all.precision()(0, 0), covariance(0, 0) - dot(explained.values(), explained.values()), 1e-10);
}

}  // namespace
}  // namespace terracast
