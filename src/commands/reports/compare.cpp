#include "compare.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/text.hpp"
#include "terracast/report/evaluation.hpp"

namespace terracast::report {
namespace {

bool is_fair(const Table& tests, std::size_t row) {
  return !looks_ahead(tests.texts("method")[row]) && !looks_ahead(tests.texts("baseline")[row]);
}

std::string answer_of(const Table& tests, double level) {
  struct Tally {
    std::size_t entered = 0;
    std::size_t won = 0;
    std::size_t significant = 0;
    std::size_t closest = 0;  ///< The row of its narrowest win.
    double margin = 100;
  };
  std::map<std::string, Tally> tallies;
  for (std::size_t row = 0; row < tests.rows(); ++row) {
    if (!is_fair(tests, row)) continue;
    for (const auto& [own, other] : {std::pair{"method", "baseline"}, {"baseline", "method"}}) {
      Tally& tally = tallies[tests.texts(own)[row]];
      const double margin =
          100 * (1 - tests.numbers(std::string(own) + "_loss")[row] / tests.numbers(std::string(other) + "_loss")[row]);
      ++tally.entered;
      if (std::isnan(margin) || margin <= 0) continue;
      ++tally.won;
      if (tests.numbers("dm_p")[row] < 1 - level) ++tally.significant;
      if (margin <= tally.margin) std::tie(tally.closest, tally.margin) = std::pair(row, margin);
    }
  }
  if (tallies.empty()) return "Every pair has a method that looks ahead, so none has a winner.";
  const auto& [name, best] = *std::ranges::max_element(tallies, {}, [](const auto& entry) {
    return std::pair(static_cast<double>(entry.second.won) / static_cast<double>(entry.second.entered),
                     entry.second.won);
  });
  if (best.won == 0) return "The methods have the same mean absolute error.";
  const std::size_t row = best.closest;
  const std::string win =
      fmt::format("its mean absolute error in {} is {:.1f}% below that of {} ({})", tests.texts("variable")[row],
                  best.margin, tests.texts(tests.texts("method")[row] == name ? "baseline" : "method")[row],
                  significance_text(tests.numbers("dm_p")[row], level));
  if (best.entered == 1) return fmt::format("{} wins: {}.", name, win);
  return fmt::format("{} wins {} of its {}, {} of them significantly. In the closest, {}.", name, best.won,
                     count_of(best.entered, "comparison"), best.significant, win);
}

/// One plot for each variable, with a view for each method that is compared against.
Figure gains(const Table& tests, bool by_lead, double level) {
  Figure figure{by_lead ? "Gain by lead" : "Gain",
                fmt::format("How much lower the mean absolute error is; higher is better. The {:g}% intervals take the "
                            "cases as independent, so they are too narrow where forecasts overlap. The verdict is "
                            "Diebold and Mariano's test, which allows for that.",
                            100 * level)};
  std::map<std::pair<std::uint32_t, std::uint32_t>, Plot> plots;
  for (std::size_t row = 0; row < tests.rows(); ++row) {
    const std::string& method = tests.texts("method")[row];
    const std::string& baseline = tests.texts("baseline")[row];
    Plot& plot = plots[{tests.texts("baseline").code(row), tests.texts("variable").code(row)}];
    plot.view = "against " + baseline;
    plot.title = fmt::format("{}, {}", tests.texts("variable")[row], plot.view);
    if (plot.layers.empty() || plot.layers.back().name != method) {
      plot.layers.push_back({.mark = by_lead ? Mark::line : Mark::points, .name = method, .in_legend = by_lead});
    }
    Layer& layer = plot.layers.back();
    const double percent = 100 / tests.numbers("baseline_loss")[row];
    layer.lo.push_back(percent * tests.numbers("difference_lo")[row]);
    layer.hi.push_back(percent * tests.numbers("difference_hi")[row]);
    (by_lead ? layer.y : layer.x).push_back(tests.numbers("gain_percent")[row]);
    (by_lead ? plot.y : plot.x) = {.label = "Gain (%)", .from_zero = true};
    if (by_lead) {
      layer.x.push_back(tests.numbers("lead")[row]);
      plot.x = {"Lead (steps)"};
      plot.guides = {{0}};
    } else {
      layer.y.push_back(static_cast<double>(plot.y.categories.size()));
      layer.labels.push_back(significance_text(tests.numbers("dm_p")[row], level));
      plot.y.categories.push_back(method);
    }
  }
  for (auto& [key, plot] : plots) {
    if (!by_lead || plot.layers.front().x.size() > 1) figure.plots.push_back(std::move(plot));
  }
  return figure;
}

}  // namespace

Page comparison_page(const Comparison& comparison, double level) {
  const Table tests = rows_with(comparison.overall, "loss", "mae");
  Page page{"Comparison of methods", answer_of(tests, level)};
  for (std::size_t row = 0; row < tests.rows(); ++row) {
    if (!is_fair(tests, row)) page.cautions = {look_ahead_caution()};
  }
  page.figures = {gains(tests, false, level), gains(comparison.by_lead, true, level)};
  page.tables.push_back({"Tests", comparison.overall,
                         "Losses are in the rows' own units. A positive difference favours the method; dm is Diebold "
                         "and Mariano's test."});
  page.tables.push_back({"Tests by lead", comparison.by_lead});
  return page;
}

}  // namespace terracast::report
