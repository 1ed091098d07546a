#pragma once

#include "known.hpp"
#include "terracast/evaluate/backtest.hpp"
#include "terracast/workflows/ozone/model.hpp"

namespace terracast::ozone {

/// Forecasts at one lead from several cutoff days, in rising order.
struct Cases {
  const Record* record = nullptr;
  const Outlook* outlook = nullptr;
  std::size_t lead = 1;
  int smooth = 1;
  std::vector<std::size_t> cutoffs{};

  /// Where no forecast of the weather reaches the day, though the outlook has fields, observed weather stands in.
  [[nodiscard]] Known known(std::size_t cutoff) const { return {*record, *outlook, cutoff, lead, smooth}; }
  /// Each with the last day whose ozone was final by then.
  [[nodiscard]] std::vector<Cutoff> settled_cutoffs() const;
  /// One row per cutoff.
  [[nodiscard]] Matrix inputs(const Learner& learner) const;
  /// Missing past the record's end.
  [[nodiscard]] std::vector<double> observed() const;
  /// For each case, how many of those before it have their outcome by its cutoff.
  [[nodiscard]] std::vector<std::size_t> outcomes_known() const;
  [[nodiscard]] Cases part(std::size_t first, std::size_t end) const;
  /// Whether some field of the outlook has a value on half of the days.
  [[nodiscard]] bool can_learn_weather() const;
};

/// The cutoffs with ozone whose day to forecast is a training day with ozone.
[[nodiscard]] Cases training_cases(const Record& record, const Outlook& outlook, Days training, std::size_t lead,
                                   int smooth);

}  // namespace terracast::ozone
