// Usage: gpt3_bulk GRID COUNT. Prints the CPU seconds that GPT3 takes for that many random places and times.
#include <ctime>
#include <exception>

#include "terracast/core/random.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/workflows/ztd/gpt3.hpp"

int main(int argc, char** argv) try {
  using namespace terracast;
  if (argc != 3) return 2;
  LineReader lines(argv[1]);
  const ztd::Gpt3 gpt3(read_gpt3_grid(lines));
  Random random(1);
  std::vector<ztd::Location> locations(std::stoul(argv[2]));
  std::vector<Time> times;
  for (ztd::Location& location : locations) {
    location = {random.uniform(-180, 180), random.uniform(-90, 90), random.uniform(0, 3000)};
    times.emplace_back(Duration{random.index(1'800'000'000)});
  }
  const std::clock_t began = std::clock();
  const auto air = gpt3.at(locations, times);
  fmt::print("{} delays in {}\n", air.size(), static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
