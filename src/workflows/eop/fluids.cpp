#include "fluids.hpp"

#include <algorithm>

#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/workflows/eop/angular_momentum.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

/// Starts from the last day with every column.
Matrix aided_forecast(const Model& model, SeriesView history, SeriesView known_future, std::size_t steps) {
  Time base = history.end();
  while (base > history.start && !history.complete_at(base)) base -= one_day;
  const SeriesView pending = history.last(static_cast<std::size_t>((history.end() - base) / one_day));
  const Series known = known_future.size() == 0 ? copy_of(pending) : spliced(pending, known_future);
  Matrix path = model.forecast(history.until(base), known, pending.size() + steps);
  // If the orientation has a gap among the pending days, the path misses the last observation.
  for (std::size_t col = 0; col < path.cols() && pending.size() > 0; ++col) {
    const double miss = pending.values.col(col).back() - path(pending.size() - 1, col);
    for (double& value : path.col(col)) value += miss;
  }
  return Matrix(path.view().last_rows(steps));
}

}  // namespace

Series contributions_to(Group group, const Series& angular_momentum) {
  const auto column = [&](const std::string& name) {
    const auto found = std::ranges::find(angular_momentum.names, name);
    const auto index = static_cast<std::size_t>(found - angular_momentum.names.begin());
    return found == angular_momentum.names.end() ? std::span<const double>{} : angular_momentum.values.col(index);
  };
  std::vector<std::vector<std::string>> sums;
  // The motion terms of land water and sea level are a thousand times smaller than the rest.
  for (const std::string term : {"aam_mass", "aam_motion", "oam_mass", "oam_motion", "ham_mass", "slam_mass"}) {
    if (group != Group::pole || column(term + '1').empty() || column(term + '2').empty()) continue;
    sums.insert(sums.end(), {{term + '1'}, {term + '2'}});
  }
  if (group == Group::ut1 && !column("aam_mass3").empty() && !column("aam_motion3").empty())
    sums.push_back({"aam_mass3", "aam_motion3"});

  Series result{angular_momentum.start, one_day, {}, Matrix(angular_momentum.values.rows(), sums.size())};
  for (std::size_t col = 0; col < sums.size(); ++col) {
    result.names.push_back(sums[col].front());
    for (const std::string& name : sums[col]) {
      add_scaled(result.values.col(col), column(name), group == Group::pole ? arcsec_per_radian : -seconds_per_day);
    }
  }
  return result;
}

std::optional<Time> last_aided_day(SeriesView history) {
  const auto is_complete = [&](std::size_t age) {
    return age < history.size() && history.complete_at(history.time(history.size() - 1 - age));
  };
  std::size_t lag = 0;
  while (!is_complete(lag)) {
    if (++lag > longest_fluid_lag) return std::nullopt;
  }
  for (std::size_t age = lag, gap = 0; age < lag + shortest_fluid_history; ++age) {
    gap = is_complete(age) ? 0 : gap + 1;
    if (gap > longest_gap) return std::nullopt;
  }
  return history.time(history.size() - 1 - lag);
}

std::unique_ptr<Forecaster> with_fluids(std::unique_ptr<Forecaster> aided, std::unique_ptr<Forecaster> alone) {
  return forecaster_from([aided = std::move(aided), alone = std::move(alone)](SeriesView training) {
    const auto base = last_aided_day(training);
    return [is_aided = base.has_value(), model = base ? aided->fit(training.until(*base)) : alone->fit(training)](
               SeriesView history, SeriesView known_future, std::size_t steps) {
      return is_aided ? aided_forecast(*model, history, known_future, steps)
                      : model->forecast(history, known_future, steps);
    };
  });
}

}  // namespace terracast::eop
