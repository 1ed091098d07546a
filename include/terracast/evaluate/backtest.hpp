#pragma once

#include <functional>
#include <span>
#include <vector>

#include "terracast/core/forecaster.hpp"
#include "terracast/forecast/interval_calibrator.hpp"

/// The two steps of every forecast in time, tested or real. walk_through() shows a method the history up to each cutoff
/// and fills a Trace with its forecasts. replay() reveals their outcomes as they fall due, and sets each interval from
/// the errors known by then.
namespace terracast {

/// In rows of the observed series.
struct Cutoff {
  std::int64_t row = 0;        ///< Leads count from here.
  std::int64_t settled = row;  ///< The last whose observation was final by then.
};

/// The forecasts of one variable: one row per cutoff, one column per lead, NaN where there is none.
struct Trace {
  std::vector<Cutoff> cutoffs;  ///< Rising.
  std::vector<int> leads;
  Matrix value = Matrix(cutoffs.size(), leads.size(), missing);
  Matrix scale{};  ///< As in Estimate; empty if all are 1.
};

/// What a method is given at a cutoff, besides the series.
struct Origin {
  Time cutoff;            ///< The last observed time.
  Series as_issued{};     ///< The latest observations as they stood then, if they were revised since. Ends at `cutoff`.
  Series known_future{};  ///< Forecasts of other quantities that had been issued by then.
};

/// Fills `count` rows from `first` in the traces of the series' first variables, which have the walk's leads. Several
/// walks may fill other rows at the same time.
/// @param origin_at  gives the origin of a row of the traces.
/// @throws InputError if the series has no row at a cutoff.
void walk_through(Walk& walk, SeriesView series, const std::function<Origin(std::size_t)>& origin_at, std::size_t first,
                  std::size_t count, std::span<Trace> traces);

/// A forecast with its interval.
struct Band {
  double value = missing;
  double lo = missing;
  double hi = missing;
  double probability = missing;  ///< Of passing a threshold, if the rule has one.
};

/// Turns the forecasts of one variable at one lead into bands, by their calibrator.
class IntervalRule {
 public:
  explicit IntervalRule(IntervalCalibrator calibrator) : calibrator_(std::move(calibrator)) {}
  virtual ~IntervalRule() = default;

  /// May move the forecast's centre and scale, and note its interval there. Its outcome is not yet filled in.
  /// @param latest  the observation at the cutoff's settled row.
  virtual Band issue(Issued& forecast, double latest) = 0;

  void hold(const Issued& forecast) { calibrator_.hold(forecast); }
  void learn_until(std::int64_t settled);

 protected:
  [[nodiscard]] const IntervalCalibrator& calibrator() const { return calibrator_; }

 private:
  /// Hears of each forecast once its outcome is due.
  virtual void learn(const Issued& /*verified*/) {}

  IntervalCalibrator calibrator_;
};

/// The bands of one column of a trace, one for each cutoff.
/// @param observed  the variable's whole series.
/// @param teacher   the forecasts whose errors count, if not the trace's own. It has the same leads.
std::vector<Band> replay(const Trace& trace, std::size_t column, std::span<const double> observed, IntervalRule& rule,
                         const Trace* teacher = nullptr);

}  // namespace terracast
