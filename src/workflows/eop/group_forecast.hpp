#pragma once

#include "occasions.hpp"
#include "terracast/evaluate/origins.hpp"
#include "terracast/workflows/eop/eop.hpp"

namespace terracast::eop {

struct Run {
  MethodSettings settings{};
  std::size_t steps = 1;  ///< After each occasion's cutoff.
  double level = 0.95;
  bool first_days = true;
  std::size_t fluid_days = 0;  ///< Days of angular momentum after the cutoff that count as forecasts.
  int threads = 0;
};

/// Forecasts one group on a list of occasions. Predict and evaluate both go through here, so their numbers agree.
class GroupForecast {
 public:
  /// `inputs` and the occasions' series must outlive this.
  GroupForecast(Group group, const Inputs& inputs, std::span<const Occasion> occasions);

  /// One forecast for each occasion, in tidy units. It starts after the group's own last observation by the cutoff.
  /// @throws TooLittleHistory
  [[nodiscard]] std::vector<Forecast> by(const Method& method, const Run& run) const;

  /// Whether some occasion has first days that the method would use.
  [[nodiscard]] bool has_first_days(const Method& method) const;
  [[nodiscard]] bool has_fluids(const Method& method) const;

 private:
  /// One occasion, in the terms of the forecasters.
  struct Start {
    Occasion occasion;
    Time last_observed;
    Series as_issued{};
    Series first_days{};
  };

  [[nodiscard]] Series reduced(SeriesView tidy) const;
  [[nodiscard]] Start start_of(const Occasion& occasion) const;
  [[nodiscard]] MethodSettings settings_of(const Run& run) const;
  [[nodiscard]] std::unique_ptr<Forecaster> forecaster(const Method& method, const MethodSettings& settings) const;
  [[nodiscard]] Origin origin(const Start& start, const Method& method, const Run& run) const;
  void finish(Forecast& forecast, const Start& start, bool used_first_days, double level) const;

  Group group_;
  const Inputs* inputs_;
  Series series_;
  Series contributions_;
  std::vector<Start> starts_;
};

}  // namespace terracast::eop
