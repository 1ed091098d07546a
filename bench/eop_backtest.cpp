// Usage: eop_backtest FILE METHOD FIRST_MJD EVERY_DAYS COUNT. Prints the CPU seconds of one 90-day backtest.
#include <ctime>
#include <exception>

#include "terracast/formats/eop.hpp"
#include "terracast/workflows/eop/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

int main(int argc, char** argv) try {
  using namespace terracast;
  if (argc != 6) return 2;
  LineReader lines(argv[1]);
  const Series pole = eop::pole_series(read_eop(lines, {}), {}, {});
  const eop::Method& method = named(eop::methods(), argv[2]);
  BacktestPlan plan{
      .origins = {}, .steps = 90, .calibration = method.calibration_for(eop::Group::pole, {}), .threads = 1};
  for (int i = 0; i < std::stoi(argv[5]); ++i) {
    plan.origins.push_back({Spelling<Time>::parse(argv[3]) + i * std::stoi(argv[4]) * one_day});
  }
  const std::clock_t began = std::clock();
  const auto forecasts = backtest(*method.make({}), eop::position(pole), plan);
  fmt::print("{} forecasts in {}\n", forecasts.size(), static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
