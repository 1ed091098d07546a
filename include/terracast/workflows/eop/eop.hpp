#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/core/series.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/workflows/eop/methods.hpp"
#include "terracast/workflows/eop/vintages.hpp"

/// Polar-motion prediction. `pole` is always the result of pole_series().
namespace terracast::eop {

inline constexpr int longest_horizon = 365;  ///< Days.
inline constexpr int decimals = 8;           ///< Of arcsec, in written predictions.

inline constexpr Calibration calibration{.stride = 15, .memory = 3650};

struct PredictOptions {
  std::vector<std::string> methods{"auto"};
  Duration horizon = longest_horizon * one_day;
  std::optional<Duration> window;
  double level = 0.95;

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to run").one_of(names_of(eop::methods())).required();
    options.add("horizon", horizon, "How far ahead to predict, up to 365d");
    options.add("window", window, "Length of history to fit on; by default 7300d, or all there is");
    describe_level(options, level);
  }
};

/// The pole on each day after the last observation: `time,mjd,x,y,x_lo,x_hi,y_lo,y_hi` in arcsec, with a leading
/// `method` column if there are several.
[[nodiscard]] Table predict(const Series& pole, const PredictOptions& options = {}, const Context& context = {});

struct EvaluateOptions {
  std::vector<std::string> methods{"auto"};
  std::optional<Time> first;
  std::optional<Duration> every;
  std::optional<int> count;
  std::optional<Duration> horizon;
  std::vector<Duration> leads;
  std::vector<Duration> windows;
  std::optional<Period> test;
  double level = 0.95;
  bool as_published = false;

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to score, beside the baseline ls-ar")
        .one_of(names_of(eop::methods()))
        .required();
    options.add("first", first, "The first cutoff (last observed day); by default the cutoffs end with the data");
    options.add("every", every, "Time between cutoffs; 10d by default");
    options.add("count", count, "Number of cutoffs; by default all from --first, or else 182").between(1, 20'000);
    options.add("horizon", horizon, "How far ahead to predict; by default 90d, or 365d with --vintages");
    options.add("leads", leads, "Leads that get a row of scores");
    options.add("window", windows, "Lengths of history to fit on; by default 7300d, or all there is");
    options.add("test", test, "Score only the predictions for this period");
    describe_level(options, level);
    options.add("as_published", as_published, "Also run wd-ls-wnn on the whole series denoised, which looks ahead");
  }
};

/// Refits every method at every cutoff, and scores it against `truth`, which may be `pole` itself.
/// With vintages, the cutoffs are theirs, each issue's own observations replace the last days of `pole`, and its
/// predictions are scored as the method `bulletin-a`. Predictions are in arcsec, scores in mas.
[[nodiscard]] Results evaluate(const Series& pole, const Series& truth, std::span<const Vintage> vintages,
                               const EvaluateOptions& options = {}, const Context& context = {});

}  // namespace terracast::eop
