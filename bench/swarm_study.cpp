// Usage: swarm_study FILE. Runs the eight swarm settings of Yao et al. (2026) ten times at their origins 1, 91 and 182.
#include <array>
#include <cmath>
#include <ctime>
#include <exception>

#include "terracast/formats/eop.hpp"
#include "terracast/optim/pso.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/eop/methods.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast {
namespace {

struct Setting {
  std::size_t particles, iterations;
  double inertia, own_pull, swarm_pull, speed;
};

constexpr std::array<Setting, 8> settings{{{25, 40, 1, .05, .05, .02},
                                           {30, 50, 1, .1, .1, .1},
                                           {30, 50, .9, .2, .2, .04},
                                           {35, 60, .8, .3, .3, .05},
                                           {50, 80, .9, .15, .15, .03},
                                           {25, 40, .9, .1, .1, .08},
                                           {30, 50, .9, .25, .1, .04},
                                           {30, 50, .9, .1, .25, .04}}};

/// @param problems  x and y in turn, for each origin.
void study(const Setting& s, std::span<const Problem> problems) {
  constexpr int runs = 10;
  const Pso swarm({.inertia = s.inertia,
                   .own_pull = s.own_pull,
                   .swarm_pull = s.swarm_pull,
                   .speed_limit = s.speed / (1 - eop::least_forgetting_factor)});
  std::array<std::vector<double>, 2> fitness;
  std::vector<double> iterations;
  std::vector<double> variation;
  const std::clock_t began = std::clock();
  for (std::size_t p = 0; p < problems.size(); ++p) {
    std::vector<double> values;
    for (std::uint64_t seed = 1; seed <= runs; ++seed) {
      const Optimum best =
          swarm.minimize(problems[p], {.agents = s.particles, .iterations = s.iterations, .seed = seed});
      values.push_back(1000 * best.value);
      iterations.push_back(
          static_cast<double>(std::ranges::count_if(best.history, [&](double v) { return v > 1.0001 * best.value; })));
    }
    fitness[p % 2].push_back(mean(values));
    variation.push_back(std::sqrt(variance(values)) / mean(values));
  }
  const double microseconds = 1e6 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  fmt::print("  {:9} {:10} {:4} {:4} {:4} {:5} {:9.3f} {:9.3f} {:10.1f} {:9.1e} {:12.0f}\n", s.particles, s.iterations,
             s.inertia, s.own_pull, s.swarm_pull, s.speed, mean(fitness[0]), mean(fitness[1]), mean(iterations),
             mean(variation), microseconds / static_cast<double>(iterations.size()));
}

}  // namespace
}  // namespace terracast

int main(int argc, char** argv) try {
  using namespace terracast;
  if (argc != 2) return 2;
  LineReader lines(argv[1]);
  const Series pole = eop::pole_series(read_eop(lines, {}), {}, {});
  std::vector<Problem> problems;
  for (const int origin : {1, 91, 182}) {
    const Time cutoff = Spelling<Time>::parse("2019-12-31") + (origin - 1) * 10 * one_day;
    problems.append_range(eop::forgetting_problems(eop::position(pole).until(cutoff).last(7300)));
  }
  fmt::print("  particles iterations    w   c1   c2 speed   x (mas)   y (mas)  converged variation microseconds\n");
  for (const Setting& setting : settings) study(setting, problems);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
