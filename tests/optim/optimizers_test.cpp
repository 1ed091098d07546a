#include "terracast/optim/optimizers.hpp"

#include <algorithm>
#include <map>

#include "support.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

/// With a shift, the optimum is away from the origin and the diagonal, which flatter some optimisers.
Problem sphere(double shift) {
  return {std::vector(10, -100.0), std::vector(10, 100.0), [shift](std::span<const double> x) {
            double sum = 0;
            for (double j = 1; const double value : x) sum += std::pow(value - shift * std::sin(j++), 2);
            return sum;
          }};
}

double median_result(std::string_view name, const Problem& problem) {
  std::vector<double> results;
  for (std::uint64_t seed = 1; seed <= 11; ++seed) {
    results.push_back(
        optimizer_named(name).minimize(problem, {.iterations = 300, .most_evaluations = 9030, .seed = seed}).value);
  }
  return median(results);
}

TEST(Optimizers, FallInThePublishedGroupsOnTheShiftedSphere) {
  EXPECT_LT(median_result("pso", sphere(60)), 1e-8);
  EXPECT_LT(median_result("bslo", sphere(60)), 0.01);
  EXPECT_LT(median_result("sparrow", sphere(60)), 0.01);
  EXPECT_LT(median_result("ao", sphere(60)), 1);
  EXPECT_GT(median_result("ivya", sphere(60)), 5);
  EXPECT_GT(median_result("ego", sphere(60)), 1000);
}

class EachOptimizer : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static const Optimizer& optimizer() { return optimizer_named(GetParam()); }
};

TEST_P(EachOptimizer, LooksPerfectWhenTheAnswerIsTheOrigin) { EXPECT_LT(median_result(GetParam(), sphere(0)), 1e-9); }

TEST_P(EachOptimizer, GivesTheSameResultOnAnyNumberOfThreads) {
  const Optimum alone = optimizer().minimize(sphere(60), {.iterations = 40});
  const std::map<std::string, std::size_t> per_iteration{{"ego", 60}, {"sparrow", 36}};
  EXPECT_EQ(alone.evaluations, 30 + 40 * (per_iteration.contains(GetParam()) ? per_iteration.at(GetParam()) : 30));
  EXPECT_EQ(alone.history.size(), 41);
  EXPECT_TRUE(std::ranges::is_sorted(alone.history, std::greater{}));
  EXPECT_EQ(alone.value, sphere(60).objective(alone.point));
  EXPECT_EQ(optimizer().minimize(sphere(60), {.iterations = 40, .threads = 2}).point, alone.point);
}

TEST_P(EachOptimizer, KeepsToTheBudgetAndTheBox) {
  int calls = 0;
  const Problem problem{{-1, 3}, {2, 3}, [&](std::span<const double> x) {
                          ++calls;
                          EXPECT_TRUE(x[0] >= -1 && x[0] <= 2 && x[1] == 3);
                          return x[0] < 0 ? std::nan("") : 3 - x[0];
                        }};
  const Optimum best = optimizer().minimize(problem, {.most_evaluations = 400});
  EXPECT_EQ(calls, 400);
  EXPECT_EQ(best.stop, Optimum::Stop::evaluations);
  EXPECT_NEAR(best.point[0], 2, GetParam() == "pso" ? 0 : 0.1);
  EXPECT_THAT(refusal([&] { return optimizer().minimize({{1}, {0}, problem.objective}, {}); }),
              testing::HasSubstr("bound"));
}

INSTANTIATE_TEST_SUITE_P(All, EachOptimizer, testing::ValuesIn(optimizer_names()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace terracast
