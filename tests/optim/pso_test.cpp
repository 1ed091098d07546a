#include "terracast/optim/pso.hpp"

#include <algorithm>

#include "support.hpp"

namespace terracast {
namespace {

/// The optimum is away from the origin and the diagonal, which flatter some optimisers.
Problem shifted_sphere() {
  return {std::vector(10, -100.0), std::vector(10, 100.0), [](std::span<const double> x) {
            double sum = 0;
            for (double j = 1; const double value : x) sum += std::pow(value - 60 * std::sin(j++), 2);
            return sum;
          }};
}

TEST(Pso, FindsAShiftedOptimumOnAnyNumberOfThreads) {
  const Optimum alone = Pso().minimize(shifted_sphere(), {.iterations = 300});
  EXPECT_LT(alone.value, 1e-8);
  EXPECT_EQ(alone.evaluations, 30 * 301);
  EXPECT_EQ(alone.history.size(), 301);
  EXPECT_TRUE(std::ranges::is_sorted(alone.history, std::greater{}));
  EXPECT_EQ(Pso().minimize(shifted_sphere(), {.iterations = 300, .threads = 2}).point, alone.point);
}

TEST(Pso, KeepsToTheBudgetAndTheBox) {
  int calls = 0;
  const Problem problem{{-1}, {2}, [&](std::span<const double> x) {
                          ++calls;
                          return x[0] < 0 ? std::nan("") : -x[0];
                        }};
  const Optimum best = Pso().minimize(problem, {.most_evaluations = 100});
  EXPECT_EQ(calls, 100);
  EXPECT_EQ(best.stop, Optimum::Stop::evaluations);
  EXPECT_EQ(best.point[0], 2);
  EXPECT_THAT(refusal([&] { return Pso().minimize({{1}, {0}, problem.objective}, {}); }), testing::HasSubstr("bound"));
}

}  // namespace
}  // namespace terracast
