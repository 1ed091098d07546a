#pragma once

#include "terracast/evaluate/evaluation.hpp"
#include "terracast/evaluate/training_span.hpp"
#include "terracast/workflows/ozone/diagnostics.hpp"

/// Forecasts of the daily maximum 8-hour mean of ozone, in ug/m3, up to a week ahead.
/// `fsop` is the stack of Dong, Guo and Ying (2024, doi:10.13227/j.hjkx.20240919).
namespace terracast::ozone {

inline constexpr int decimals = 2;

struct CommonOptions {
  std::optional<double> lat;
  std::optional<double> limit;
  std::optional<Time> train_from;
  double level = 0.95;
  FitOptions fit;

  void describe(OptionSet& options);
};

struct PredictOptions {
  std::string method = "auto";
  Duration horizon = 3 * one_day;
  std::optional<TrainingSpan> train;
  CommonOptions common;

  void describe(OptionSet& options);
};

struct EvaluateOptions {
  std::vector<std::string> methods{"auto"};
  std::vector<Duration> leads{one_day};
  std::optional<TrainingSpan> train;
  std::optional<Period> test;
  int issue_hour = 24;
  std::optional<double> warn_at;
  bool known_weather = false;
  bool as_published = false;
  CommonOptions common;

  void describe(OptionSet& options);
};

/// The fitted models and, if one of the paper's methods is among them, its diagnostics.
struct Training {
  std::vector<Fitted> models;
  Days days{};
  Diagnostics diagnostics{};
};

struct Predicted {
  Table table;  ///< `time,o3,o3_lo,o3_hi,p_exceed,aqi,aqi_class`
  Training training;
};

/// A method fitted for days 1 to the horizon, with what its inputs looked like.
struct SavedModel {
  Fitted fitted;
  std::string rule;
  std::optional<double> lat;
  int issue_hour = 24;
  std::size_t air_columns = 0;
  Fields fields{};
  Time training_end{};  ///< The first day that it has not learnt from.

  void store(Archive& archive);
};

/// Trains as predict() does. Of the outlook, only its fields and any archive matter.
/// @param issue_hour  by default that of the last observation.
[[nodiscard]] SavedModel fit_model(const Observations& observations, std::string_view rule, const Outlook& outlook,
                                   const PredictOptions& options, std::optional<int> issue_hour,
                                   const Context& context);

/// Forecasts the days after the last observation, which may fall in an unfinished day.
/// @throws InputError if the weather forecast does not reach the horizon, and as fit() does.
[[nodiscard]] Predicted predict(const Observations& observations, std::string_view rule, const Outlook& outlook,
                                const PredictOptions& options, const Context& context);

/// The same from a saved model. The observations should reach back a month, and to the end of its training for the
/// intervals to learn from the days since.
/// @throws InputError if they, or the outlook, are of another kind than it was trained on.
[[nodiscard]] Predicted predict(const Observations& observations, const SavedModel& model, Outlook outlook,
                                const PredictOptions& options, const Context& context);

struct Evaluated {
  Results results;
  std::vector<std::vector<double>> p_exceed;  ///< For each prediction of each trial.
  double limit = 0;
  Training training;

  /// Every prediction, with `p_exceed`.
  [[nodiscard]] Table rows() const;
};

/// Fits once, then forecasts every test day whose own ozone and that of the cutoff day are valid. A test period that
/// ends before the training days do is a hindcast: the models learn from the days after it.
/// @throws InputError for an outlook that is not an archive, and as fit() does.
[[nodiscard]] Evaluated evaluate(const Observations& observations, std::string_view rule, const Outlook& outlook,
                                 const EvaluateOptions& options, const Context& context);

}  // namespace terracast::ozone
