// Prints the speed of the kernels that profiles of the default methods show first, beside the processor's own limit.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <exception>
#include <functional>

#include "terracast/core/lanes.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/learn/online.hpp"

namespace terracast {
namespace {

constexpr std::size_t chains = 12;  // Enough to keep every multiplier busy.
constexpr std::size_t rounds = 100'000;

/// Nothing but independent multiply-adds, in registers.
TERRACAST_VECTORIZED double multiply_add(double seed) {
  std::array<Lanes, chains> sums{};
  for (std::size_t i = 0; i < chains; ++i) sums[i] += seed + static_cast<double>(i);
  for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (Lanes& sum : sums) sum = sum * 0.999 + 1;
  }
  double total = 0;
  for (const Lanes& sum : sums) total += sum[0];
  return total;
}

/// The best of ten spells of 50 ms.
double gigaflops(std::size_t operations, const std::function<void()>& work) {
  double best = 0;
  for (int spell = 0; spell < 10; ++spell) {
    const std::clock_t began = std::clock();
    double done = 0;
    for (; std::clock() - began < CLOCKS_PER_SEC / 20; done += static_cast<double>(operations)) work();
    best = std::max(best, done * CLOCKS_PER_SEC / static_cast<double>(std::clock() - began) / 1e9);
  }
  return best;
}

Matrix noise(std::size_t rows, std::size_t cols) {
  Random random(1);
  Matrix values(rows, cols);
  for (double& value : values.values()) value = random.normal();
  return values;
}

void print_speeds() {
  double carried = 0;
  const double limit = gigaflops(2 * rounds * chains * lanes, [&] { carried = multiply_add(carried); });
  const auto show = [&](std::string_view name, double speed) {
    fmt::print("  {:52}{:7.1f}{:5.0f}%\n", name, speed, 100 * speed / limit);
  };
  fmt::print("\nGFLOP/s in double precision, and the share of the limit\n");
  show("multiply-adds alone", limit);

  constexpr std::size_t side = 500;
  const Matrix square = noise(side, side);
  show("OpenBLAS's product, 500 x 500",
       gigaflops(2 * side * side * side, [&] { std::ignore = product(square, square); }));

  // A case takes 3 n^2 operations to enter the normal equations, and 2 n^2 + 24 n for the sweep.
  constexpr std::size_t inputs = 20;
  const Matrix cases = noise(inputs + 1, 1000);
  OnlineRidge ridge(inputs, {});
  show("online ridge regression, 20 inputs", gigaflops((5 * inputs + 24) * inputs * cases.cols(), [&] {
         for (std::size_t i = 0; i < cases.cols(); ++i) ridge.learn(cases.col(i).first(inputs), cases.col(i).back());
       }));
}

}  // namespace
}  // namespace terracast

int main() try { terracast::print_speeds(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
