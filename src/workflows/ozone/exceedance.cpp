#include "exceedance.hpp"

#include <cmath>
#include <ranges>

namespace terracast::ozone {
namespace {

struct Contingency {
  double days = 0;
  double hits = 0;
  double misses = 0;
  double false_alarms = 0;
  double squared_error = 0;

  void add(bool exceeded, bool warned, double probability) {
    ++days;
    if (exceeded) ++(warned ? hits : misses);
    if (warned && !exceeded) ++false_alarms;
    squared_error += std::pow(probability - (exceeded ? 1 : 0), 2);
  }

  /// Against always giving the test period's own rate of exceedance.
  [[nodiscard]] double brier_skill() const {
    const double reference = (hits + misses) * (1 - (hits + misses) / days);
    return reference > 0 ? 1 - squared_error / reference : missing;
  }
};

}  // namespace

void add_exceedance_scores(Evaluated& evaluated, std::optional<double> warn_at) {
  Table& scores = evaluated.results.scores;
  const std::vector<Trial>& trials = evaluated.results.predictions.trials;
  TableBuilder table;
  for (std::size_t row = 0; row < scores.rows(); ++row) {
    const auto trial = static_cast<std::size_t>(std::ranges::find(trials, scores.texts("method")[row], &Trial::method) -
                                                trials.begin());
    const double lead = scores.numbers("lead")[row];
    Contingency c;
    for (const auto& [prediction, p] : std::views::zip(trials[trial].predictions, evaluated.p_exceed[trial])) {
      if (!std::isnan(lead) && prediction.lead != lead) continue;
      c.add(prediction.observed > evaluated.limit, warn_at ? p >= *warn_at : prediction.value > evaluated.limit, p);
    }
    table.row().number("exceedances", c.hits + c.misses).number("hit_rate", c.hits / (c.hits + c.misses), 3);
    table.number("false_alarm_ratio", c.false_alarms / (c.hits + c.false_alarms), 3);
    table.number("csi", c.hits / (c.hits + c.misses + c.false_alarms), 3).number("brier_skill", c.brier_skill(), 3);
  }
  scores.columns.append_range(table.finish().columns);
}

}  // namespace terracast::ozone
