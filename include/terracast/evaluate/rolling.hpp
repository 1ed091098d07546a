#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/evaluate/station_series.hpp"
#include "terracast/evaluate/training_span.hpp"
#include "terracast/forecast/series_method.hpp"

/// Forecasts and backtests of independent records, in parallel. Each method is fitted once and then walks on, so a
/// prediction equals the backtest's forecast from the same cutoff. A variable that is too short is reported and left
/// out.
namespace terracast {

struct RollingOptions {
  std::optional<TrainingSpan> train;
  std::optional<Time> until;
  double level = 0.95;
  DecompositionOptions decomposition;
  int agents = 30;
  int iterations = 300;

  void describe(OptionSet& options);
};

struct RollingPredictOptions {
  RollingOptions common;
  std::string method = "auto";
  std::string optimizer = "ivya";
  Reach horizon;

  void describe(OptionSet& options, std::span<const SeriesMethod> methods);
};

struct RollingEvaluateOptions {
  RollingOptions common{.train = TrainingSpan{0.7}};
  std::vector<std::string> methods{};  ///< By default `auto`, or with optimisers those methods that search.
  std::vector<std::string> optimizers{};
  std::vector<Reach> leads{};
  std::optional<Period> test{};
  bool as_published = false;

  void describe(OptionSet& options, std::span<const SeriesMethod> listed);
};

/// What one method chose for one variable.
struct Fit {
  std::string method;
  std::string label;
  FitReport report;
};

struct RollingResults {
  Results results;
  std::vector<Fit> fits;
  int decimals = 6;  ///< For the predictions.
};

/// `station` if there are names, `time`, then each target and the total with `_lo`, `_hi` and, given a threshold,
/// `_p_below`. A station's forecast starts after its latest reading; a target whose own is older is forecast further.
[[nodiscard]] Table predict_rolling(std::span<const StationSeries> records, std::span<const SeriesMethod> methods,
                                    const RollingPredictOptions& options, int decimals, const Context& context);

/// Scores every cutoff after the training part at which the target was observed, against persistence.
/// If a method searches, the scores gain `train_mae`, `train_rmse`, `train_mape` and `train_r2`.
/// @param scale, unit  of the scores.
[[nodiscard]] RollingResults evaluate_rolling(std::span<const StationSeries> records,
                                              std::span<const SeriesMethod> methods,
                                              const RollingEvaluateOptions& options, double scale,
                                              const std::string& unit, const Context& context);

}  // namespace terracast
