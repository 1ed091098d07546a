#pragma once

#include <optional>
#include <string>
#include <vector>

#include "terracast/core/options.hpp"
#include "terracast/evaluate/evaluation.hpp"

namespace terracast {

struct ComparisonOptions {
  std::vector<std::string> methods;
  std::optional<std::string> baseline;
  double level = 0.95;
  std::optional<int> lags;

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to test; all in the rows by default");
    options.add("baseline", baseline, "Test each method against this one; by default, every pair is tested");
    options.add("level", level, "Confidence level; a lead counts as significant at 1 - level").between(0.5, 0.9999);
    options.add("lags", lags, "Newey-West lags, in cutoffs; by default twice the overlap").between(0, 1e6);
  }
};

struct Comparison {
  Table overall;  ///< One row per pair of methods, variable and loss (MAE, RMSE).
  Table by_lead;  ///< One row per pair, variable and lead, on absolute errors. Spatial folds have lead 0 alone.
};

/// Tests whether methods differ, on the predictions that both made.
///
/// A case is one cutoff, with all its leads and stations, or for spatial folds one station. Differences are the
/// baseline's loss minus the method's, so a positive one favours the method. The paired t and Wilcoxon tests take the
/// cases as independent; where forecast windows overlap, trust Diebold-Mariano.
/// @throws InputError for an unknown method, or if no two methods share a prediction.
[[nodiscard]] Comparison compare(const Evaluation& evaluation, const ComparisonOptions& options = {});

}  // namespace terracast
