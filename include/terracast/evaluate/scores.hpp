#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "terracast/evaluate/evaluation.hpp"

namespace terracast {

/// Sums up predictions. An error is predicted minus observed; predictions without an observation do not count.
class Score {
 public:
  void add(const Prediction& prediction);
  Score& operator+=(const Score& other);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] double mae() const;
  [[nodiscard]] double rmse() const;
  [[nodiscard]] double bias() const;
  /// 1 - squared errors / squared deviations of the observations from their mean; NaN if those do not vary.
  [[nodiscard]] double r2() const;
  /// The mean of |error / observation| in per cent, over the observations that are not 0.
  [[nodiscard]] double mape() const;
  /// The fraction of observations inside their interval, among those that have one.
  [[nodiscard]] double coverage() const;

 private:
  std::size_t count_ = 0;
  double sum_ = 0;
  double absolute_sum_ = 0;
  double squared_sum_ = 0;
  double observed_mean_ = 0;
  double observed_scatter_ = 0;  ///< The sum of squared deviations from the mean.
  double relative_sum_ = 0;
  double nonzero_ = 0;
  double intervals_ = 0;
  double covered_ = 0;
};

struct ScoreLayout {
  std::string baseline;      ///< `ls-ar[window=1460d]` is the baseline of methods with the same brackets.
  std::vector<int> leads{};  ///< Each gets a row, before the row for all leads. Spatial scores have no lead column.
  double scale = 1;          ///< From the tidy unit to `unit`.
  std::string unit{};
  bool by_station = false;                        ///< Each site gets rows too, before those for `all`.
  bool with_fit = false;                          ///< Adds `mape`, `r2` and `rmse_skill`.
  std::map<std::string, std::string> unscaled{};  ///< Variables that keep their tidy unit, and its name.
};

/// `n,mae,rmse,bias,coverage,skill,unit` of the current row.
void add_score_cells(TableBuilder& table, const Score& score, double baseline_mae, const ScoreLayout& layout);

/// `method,variable,lead,n,mae,rmse,bias,coverage,skill,unit`. Skill is 1 - MAE / the baseline's MAE.
/// @throws InputError if no prediction has an observation.
[[nodiscard]] Table score_table(const Evaluation& evaluation, const ScoreLayout& layout);

}  // namespace terracast
