#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "terracast/core/grid.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/evaluate/training_span.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/workflows/ztd/gpt3.hpp"
#include "terracast/workflows/ztd/methods.hpp"
#include "terracast/workflows/ztd/observations.hpp"

/// Zenith tropospheric delay, in mm.
namespace terracast::ztd {

inline constexpr int decimals = 7;  ///< Enough to check the climatologies against their authors' programs.

/// Gives the GPT3 grid, on first need, so that UNB3m runs without it. It returns null if there is none and `required`
/// is false, and otherwise throws InputError saying how to get one.
using Gpt3Source = std::function<std::shared_ptr<const Gpt3>(bool required)>;

struct CommonOptions {
  std::string base = "gpt3";
  std::optional<Duration> step;
  std::optional<TrainingSpan> train;
  double level = 0.95;
  std::string optimizer = "pso";

  void describe(OptionSet& options) {
    options.add("base", base, "The climatology that auto and mgpt3 correct").one_of({"gpt3", "unb3m"});
    options.add("step", step, "Keep only the readings on this step; ahead, 1h by default");
    options.add("train", train, "Fit only on this first fraction of the data, or on those before this time");
    describe_level(options, level);
    options.add("optimizer", optimizer, "What searches for mgpt3's starting weights").one_of(optimizer_names());
  }
};

struct PredictOptions {
  std::string method = "auto";
  CommonOptions common;
  std::optional<Stored> learnt{};  ///< From a SavedModel of the same method and climatology.

  void describe(OptionSet& options) {
    options.add("method", method, "Method to run").one_of(names_of(methods()));
    common.describe(options);
  }
};

/// A method in space, fitted once.
struct SavedModel {
  std::vector<Record> records;  ///< The training observations.
  Stored learnt;

  void store(Archive& archive);
};

[[nodiscard]] SavedModel fit(std::vector<Record> records, const Gpt3Source& gpt3, const PredictOptions& options = {},
                             const Context& context = {});

/// One row per point, in their order: `ztd` with its interval, `zhd`, `zwd` and `pwv`.
/// @param points  `time,lat,lon,height`. With `pressure` (hPa) and `temp` (deg C), those replace the climatology's;
///                with `elevation` (degrees), the slant delay is added.
[[nodiscard]] Table predict_at(std::vector<Record> records, const Table& points, bool orthometric,
                               const Gpt3Source& gpt3, const PredictOptions& options = {}, const Context& context = {});

/// @param heights  one per node, in m; nodes without one are masked.
[[nodiscard]] Gridded predict_grid(std::vector<Record> records, const Grid& grid, std::span<const double> heights,
                                   bool orthometric, Time time, const Gpt3Source& gpt3,
                                   const PredictOptions& options = {}, const Context& context = {});

/// Each station's own delay, at every step after the last observation up to the horizon, which is at most 24 h.
[[nodiscard]] Table predict_ahead(const std::vector<Record>& records, Duration horizon, const Gpt3Source& gpt3,
                                  const PredictOptions& options = {}, const Context& context = {});

/// The observed delays of a tidy table, split into `zhd` and `zwd`, with `pwv` and the `pressure_source` of each row.
[[nodiscard]] Table precipitable_water(Table observations, bool orthometric, const Gpt3Source& gpt3,
                                       const std::string& base = "gpt3");

struct EvaluateOptions {
  std::vector<std::string> methods{"auto"};
  CommonOptions common;
  std::optional<int> folds;
  std::vector<Duration> leads;
  std::optional<Period> test;
  bool by_station = false;
  bool as_published = false;
  bool keep_predictions = true;  ///< False saves their memory, when only the scores are wanted.

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to score, beside the baseline").one_of(names_of(ztd::methods())).required();
    common.describe(options);
    options.add("folds", folds, "Hold out stations in this many folds; 5 by default, without --train or --leads")
        .between(2, 5000);
    options.add("leads", leads, "Score each station's own forecasts at these leads, up to 24h");
    options.add("test", test, "Score only the predictions for this period");
    options.add("by_station", by_station, "Add a row of scores for each station");
    options.add("as_published", as_published, "Also run mgpt3 with the test stations' own mean residual");
  }
};

/// Scores by station folds; with `train` alone, on the later period with no concurrent data; with `leads`, ahead.
/// The baseline is the base climatology, or persistence ahead.
[[nodiscard]] Results evaluate(std::vector<Record> records, const Gpt3Source& gpt3, const EvaluateOptions& options = {},
                               const Context& context = {});

}  // namespace terracast::ztd
