#pragma once

#include <span>
#include <string>
#include <vector>

#include "terracast/core/series.hpp"
#include "terracast/core/table.hpp"
#include "terracast/evaluate/origins.hpp"

namespace terracast {

/// Where a prediction applies. Forecasts in time need only a name, or nothing.
struct Site {
  std::string station{};
  double row = missing;  ///< In the input, from 0. Spatial folds have it, since names repeat.
  double fold = missing;
  double lon = missing;
  double lat = missing;
  double height = missing;
};

/// One predicted number beside its observation, in the tidy table's units.
struct Prediction {
  std::uint32_t site = 0;  ///< An index into Evaluation::sites.
  int lead = 0;            ///< In steps; 0 for a spatial prediction.
  Time cutoff = no_time;
  Time time = no_time;
  double observed = missing;
  double value = missing;
  double lo = missing;
  double hi = missing;
};

/// One method's predictions of one variable.
struct Trial {
  std::string method;
  std::string variable;
  std::vector<Prediction> predictions;
};

/// Every prediction of a backtest or a cross-validation: what scores and comparisons are computed from.
struct Evaluation {
  std::vector<Site> sites{Site{}};
  std::vector<Trial> trials;

  /// Adds a trial for each forecast variable, with the observations of `truth`.
  void add(const std::string& method, std::span<const Forecast> forecasts, SeriesView truth);
};

/// What a workflow's `evaluate` returns.
struct Results {
  Evaluation predictions;
  Table scores;
};

/// Only the predictions for times in [from, to] are kept.
struct Period {
  Time from;
  Time to;
};

void keep_period(Evaluation& evaluation, const Period& period);

template <>
struct Spelling<Period> {
  static constexpr std::string_view placeholder = "FROM/TO";
  static Period parse(std::string_view text);
  static std::string show(const Period& value) { return format_time(value.from) + "/" + format_time(value.to); }
};

/// `method,variable,station,cutoff,time,lead,observed,value,lo,hi`, and for spatial folds `row,fold,lon,lat,height`.
[[nodiscard]] Table to_table(const Evaluation& evaluation, int decimals);

/// The reverse of to_table(), as far as comparisons need it: sites keep only their station and row.
[[nodiscard]] Evaluation to_evaluation(const Table& table);

}  // namespace terracast
