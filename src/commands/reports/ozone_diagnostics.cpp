#include <algorithm>
#include <tuple>

#include "ozone.hpp"
#include "terracast/report/evaluation.hpp"

namespace terracast::report {
namespace {

Plot dendrogram(const ozone::Diagnostics& diagnostics) {
  Plot plot{.title = "Station tree", .x = {.label = "1 − correlation of daily maxima", .from_zero = true}};
  struct Branch {
    std::vector<std::size_t> leaves;
    double place = 0;
    double height = 0;
  };
  // Each group goes by its lowest member. The first pass orders the leaves so that no branches cross.
  std::vector<Branch> branches;
  for (std::size_t s = 0; s < diagnostics.stations.size(); ++s) branches.push_back({{s}});
  const auto ends = [&](const Merge& merge) {
    const auto [low, high] = std::minmax({std::ranges::min(merge.first), std::ranges::min(merge.second)});
    return std::tie(branches[low], branches[high]);
  };
  for (const Merge& merge : diagnostics.tree) {
    auto [kept, joined] = ends(merge);
    kept.leaves.append_range(joined.leaves);
  }
  for (const std::size_t s : branches.front().leaves) {
    branches[s].place = static_cast<double>(plot.y.categories.size());
    plot.y.categories.push_back(diagnostics.stations[s]);
  }
  Layer lines{.colour = observed_colour};
  for (const Merge& merge : diagnostics.tree) {
    auto [kept, joined] = ends(merge);
    lines.x.insert(lines.x.end(), {kept.height, merge.distance, merge.distance, joined.height, missing});
    lines.y.insert(lines.y.end(), {kept.place, kept.place, joined.place, joined.place, missing});
    kept.place = (kept.place + joined.place) / 2;
    kept.height = merge.distance;
  }
  plot.layers = {std::move(lines)};
  return plot;
}

}  // namespace

Figure ozone_diagnostics(ozone::Diagnostics diagnostics) {
  Figure figure{"Inputs and stations", "On the training days, for the next day's ozone."};
  std::ranges::stable_sort(diagnostics.ranking, std::greater{}, &ozone::RankedInput::importance);
  Plot importance{"Ranking of inputs", {"Share of a random forest's gain"}};
  Plot correlation{"Correlation of inputs", {"Pearson's r"}};
  for (const ozone::RankedInput& input : diagnostics.ranking) {
    for (const auto& [plot, value] : {std::pair{&importance, input.importance}, {&correlation, input.correlation}}) {
      Layer& bar = add_bar(*plot, input.name, value);
      bar.colour = nth_colour(6);
      bar.labels = {fmt::format("{:.2f}", value)};
    }
  }
  if (!diagnostics.ranking.empty()) figure.plots = {std::move(importance), std::move(correlation)};
  if (!diagnostics.tree.empty()) figure.plots.push_back(dendrogram(diagnostics));
  return figure;
}

}  // namespace terracast::report
