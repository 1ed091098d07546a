#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/core/series.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/workflows/eop/methods.hpp"
#include "terracast/workflows/eop/vintages.hpp"

/// Prediction of Earth orientation: the pole, UT1, LOD, dX and dY.
namespace terracast::eop {

inline constexpr int longest_horizon = 365;  ///< Days.
inline constexpr int decimals = 8;           ///< Of arcsec and s, in written predictions.

struct Inputs {
  LeapSeconds leap_seconds{};  ///< Needed for UT1.
  Orientation observed{};      ///< From observed_orientation().
  Orientation predicted{};     ///< The IERS's own, from predictions_after().
  Series angular_momentum{};   ///< From angular_momentum_series().
};

/// What predict and evaluate both let the user choose.
struct Choices {
  std::vector<std::string> parameters;
  bool no_first_days = false;
  std::string optimizer = "pso";

  void describe(OptionSet& options) {
    options.add("parameters", parameters, "What to predict; by default all that the input has")
        .one_of({"pole", "ut1", "nutation"});
    options.add("no_first_days", no_first_days, "Do not start UT1 from the first days of the IERS's own predictions");
    options.add("optimizer", optimizer, "What searches for the forgetting factor of pso-ffrls")
        .one_of(optimizer_names());
  }
  [[nodiscard]] bool wants(Group group) const {
    return parameters.empty() || std::ranges::contains(parameters, name_of(group));
  }
};

struct PredictOptions {
  std::vector<std::string> methods{"auto"};
  Duration horizon = longest_horizon * one_day;
  std::optional<Duration> window;
  double level = 0.95;
  std::vector<Time> at{};
  Choices choices{};

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to run").one_of(names_of(eop::methods())).required();
    options.add("horizon", horizon, "How far ahead to predict, up to 365d");
    options.add("window", window, "Length of history to fit on; by default 7300d, or all there is");
    describe_level(options, level);
    options.add("at", at, "Give the values at these instants, past or future, instead of each day's");
    choices.describe(options);
  }
};

/// Each day after the pole's last observation, or each of `at`: `time,mjd,x,y,x_lo,x_hi,y_lo,y_hi`, and the like for
/// `ut1_utc,lod` and `dx,dy` where they are predicted, in arcsec and s. Several methods add a leading `method` column.
[[nodiscard]] Table predict(const Inputs& inputs, const PredictOptions& options = {}, const Context& context = {});

/// Of the pole alone, which is the result of pole_series().
[[nodiscard]] Table predict(const Series& pole, const PredictOptions& options = {}, const Context& context = {});

/// The first method's predictions in the columns of EopFile, each group from its own last observation on. The errors
/// are standard errors: the half-widths over the normal value for the level.
[[nodiscard]] Table continuation(const Inputs& inputs, const PredictOptions& options = {}, const Context& context = {});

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
  Choices choices{};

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
    options.add("as_published", as_published,
                "Also look ahead: auto with the next 6 days of --eam, or else wd-ls-wnn on the whole series denoised");
    choices.describe(options);
  }
};

/// Refits every method at every cutoff, and scores it against `truth`, which may be the observations themselves.
/// With vintages, the cutoffs are theirs, each issue's own observations replace the last days of the input, and its
/// predictions are scored as the method `bulletin-a`. Predictions are in arcsec and s, scores in mas and ms.
[[nodiscard]] Results evaluate(const Inputs& inputs, const Orientation& truth, std::span<const Vintage> vintages,
                               const EvaluateOptions& options = {}, const Context& context = {});

}  // namespace terracast::eop
