#include "terracast/gp/online_process.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"

namespace terracast {
namespace {

constexpr double noise = 0.05;

/// A noisy function of two inputs. An outcome is known three points later, and every seventh never comes.
struct Sample {
  Matrix x;
  std::vector<double> y;
  std::vector<std::size_t> known;

  Sample(std::size_t count, std::uint64_t seed, bool with_gaps) : x(count, 2) {
    Random random(seed);
    for (double& value : x.values()) value = random.normal();
    for (std::size_t i = 0; i < count; ++i) {
      y.push_back(with_gaps && i % 7 == 2 ? missing : std::sin(2 * x(i, 0)) * x(i, 1) + 0.2 * random.normal());
      known.push_back(std::max(i, 2UZ) - 2);
    }
  }
};

/// Equation 2.25 of Rasmussen and Williams (2006), from the sites and the later outcomes [first, end).
double conditioned_anew(const Sample& sites, const Sample& later, std::size_t first, std::size_t end, std::size_t at) {
  std::vector<std::array<double, 3>> data;
  for (std::size_t i = 0; i < sites.y.size(); ++i) data.push_back({sites.x(i, 0), sites.x(i, 1), sites.y[i]});
  for (std::size_t i = first; i < end; ++i) {
    if (!std::isnan(later.y[i])) data.push_back({later.x(i, 0), later.x(i, 1), later.y[i]});
  }
  const auto matern = [&](std::size_t i, double a, double b) {
    const double r = std::hypot(data[i][0] - a, data[i][1] - b);
    return (1 + r) * std::exp(-r);
  };
  Matrix covariance(data.size(), data.size());
  Matrix targets(data.size(), 1);
  Matrix cross(data.size(), 1);
  for (std::size_t i = 0; i < data.size(); ++i) {
    for (std::size_t j = 0; j < data.size(); ++j) covariance(i, j) = matern(i, data[j][0], data[j][1]);
    covariance(i, i) += noise;
    targets(i, 0) = data[i][2];
    cross(i, 0) = matern(i, later.x(at, 0), later.x(at, 1));
  }
  return cross_product(cross, product(invert(covariance).value_or(Inverse{}).matrix, targets))(0, 0);
}

TEST(OnlineProcess, EqualsConditioningAnewOnWhatIsKnown) {
  const Sample sites(110, 1, false);
  const Sample later(220, 2, true);
  const OnlineProcess process(Shape::matern32, sites.x, noise, sites.y, 1);
  const std::vector<double> means = process.predict(later.x, {later.y, later.known}, 1);
  for (const std::size_t at : {0UZ, 3UZ, 9UZ, 100UZ, 219UZ})
    EXPECT_NEAR(means[at], conditioned_anew(sites, later, 0, later.known[at], at), 1e-9);
  EXPECT_NEAR(process.predict(later.x, {}, 1)[200], conditioned_anew(sites, later, 0, 0, 200), 1e-9);

  const auto restored = OnlineProcess::with_weights(Shape::matern32, process.sites(), noise, process.weights());
  EXPECT_EQ(restored.predict(later.x, {later.y, later.known}, 2), means);
}

TEST(OnlineProcess, StartsAgainAfterALongRun) {
  constexpr std::size_t first = OnlineProcess::longest_run;
  const Sample sites(20, 1, false);
  const Sample later(first + 30, 2, true);
  const std::vector<double> means =
      OnlineProcess(Shape::matern32, sites.x, noise, sites.y, 1).predict(later.x, {later.y, later.known}, 1);
  EXPECT_NEAR(means.back(), conditioned_anew(sites, later, first, later.known.back(), first + 29), 1e-9);
}

}  // namespace
}  // namespace terracast
