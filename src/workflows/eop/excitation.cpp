#include "excitation.hpp"

#include <array>

#include "block_autoregression.hpp"
#include "liouville.hpp"
#include "local_line.hpp"
#include "seasonal_fit.hpp"

namespace terracast::eop {
namespace {

// Days. The year and its harmonics, then the tides Mf, Mf', Mm and Mtm.
constexpr std::array periods{365.25, 182.625, 121.75, 13.6608, 13.6334, 27.5546, 9.1329};
constexpr std::array<std::size_t, 16> fine_blocks{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128, 256, 512};
constexpr std::array<std::size_t, 12> coarse_blocks{0, 1, 2, 3, 5, 8, 14, 28, 64, 128, 256, 512};
constexpr std::array<std::size_t, 16> year_blocks{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128, 182, 365};

struct Recipe {
  SeasonalFit::Settings seasons;
  BlockSettings rest;
  double line_memory = 0;  ///< Days. Unless 0, the line is fitted again on this shorter memory.
};

// Chosen on cutoffs before 2019.
constexpr double mean_pole_memory = 800;  // It wanders faster than the seasons change.
constexpr SeasonalFit::Settings pole_seasons{.periods = periods, .has_line = true, .memory = 4000};
constexpr Recipe pole_alone{
    pole_seasons, {.parts = 2, .edges = fine_blocks, .ridge = 5e-4, .weight_memory = 2500}, mean_pole_memory};
constexpr Recipe pole_with_fluids{
    pole_seasons, {.parts = 2, .edges = coarse_blocks, .ridge = 2e-3, .weight_memory = 5000}, mean_pole_memory};
constexpr Recipe ut1{{.periods = std::span(periods).first(3), .memory = 20'000},
                                 {.parts = 1, .edges = year_blocks, .ridge = 1e-5, .weight_memory = 10'000}};

std::unique_ptr<Forecaster> made_to(const Recipe& recipe, std::size_t window) {
  const std::size_t lookback = recipe.rest.edges.back();
  auto of_rest = block_autoregression(recipe.rest);
  if (recipe.line_memory > 0) of_rest = around_local_line(recipe.line_memory, window, lookback, std::move(of_rest));
  return on_excitation(recipe.rest.parts, lookback,
                       detrended(SeasonalFit(recipe.seasons, window - 1), lookback, std::move(of_rest)));
}

}  // namespace

std::unique_ptr<Forecaster> pole_excitation(std::size_t window, bool has_contributions) {
  return made_to(has_contributions ? pole_with_fluids : pole_alone, window);
}

std::unique_ptr<Forecaster> ut1_excitation(std::size_t window) {
  return made_to(ut1, window);
}

}  // namespace terracast::eop
