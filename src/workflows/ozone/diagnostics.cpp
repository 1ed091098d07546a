#include "terracast/workflows/ozone/diagnostics.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "cases.hpp"
#include "inputs.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/learn/boosted_trees.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

/// Stations with no days in common count as unrelated.
double dissimilarity(std::span<const double> a, std::span<const double> b) {
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t day = 0; day < a.size(); ++day) {
    if (std::isnan(a[day] + b[day])) continue;
    x.push_back(a[day]);
    y.push_back(b[day]);
  }
  return 1 - first_present(x.size() < 3 ? 0 : correlation(x, y), 0);
}

std::vector<Merge> tree_of(MatrixView maxima) {
  if (maxima.cols() < 3 || maxima.cols() > most_stations_as_neighbours) return {};
  Matrix distances(maxima.cols(), maxima.cols());
  for (std::size_t j = 0; j < maxima.cols(); ++j) {
    for (std::size_t i = 0; i < j; ++i) distances(i, j) = distances(j, i) = dissimilarity(maxima.col(i), maxima.col(j));
  }
  return average_linkage(std::move(distances));
}

std::vector<RankedInput> ranking_of(const Cases& cases, std::uint64_t seed) {
  const Matrix inputs = cases.inputs(lightgbm);
  const Standardizer standardizer = fit_standardizer(inputs);
  if (standardizer.kept.empty()) return {};
  const Matrix scores = standardizer.apply(inputs);
  const std::vector<double> observed = cases.observed();
  const BoostedTrees forest(scores, observed,
                            {.trees = 100,
                             .leaves = 128,
                             .rows_per_leaf = 5,
                             .row_share = 0.632,
                             .column_share = 1 / 3.0,
                             .bins = 63,
                             .forest = true,
                             .seed = seed});
  std::vector<RankedInput> ranking;
  for (std::size_t i = 0; i < scores.cols(); ++i) {
    ranking.push_back({std::string(nine_inputs[standardizer.kept[i].column]), correlation(scores.col(i), observed),
                       forest.gains()[i] / sum(forest.gains())});
  }
  return ranking;
}

}  // namespace

Diagnostics diagnose(const Record& record, const Outlook& outlook, Days training, int smooth, std::uint64_t seed) {
  return {record.by_station.names,
          tree_of(record.by_station.values.view().row_range(training.first, training.end - training.first)),
          ranking_of(training_cases(record, outlook, training, 1, smooth), seed)};
}

void report(const Diagnostics& diagnostics, const Context& context) {
  const auto names = [&](const std::vector<std::size_t>& group) {
    return fmt::to_string(
        fmt::join(group | std::views::transform([&](std::size_t i) { return diagnostics.stations[i]; }), ","));
  };
  for (const Merge& merge : diagnostics.tree) {
    context.notice("stations join at 1 - r = {:.3f}: {} + {}", merge.distance, names(merge.first), names(merge.second));
  }
  std::vector<RankedInput> ranking = diagnostics.ranking;
  std::ranges::stable_sort(ranking, std::greater{}, &RankedInput::importance);
  for (const RankedInput& input : ranking) {
    context.notice("input {}: Pearson r {:.2f}, forest importance {:.2f}", input.name, input.correlation,
                   input.importance);
  }
}

}  // namespace terracast::ozone
