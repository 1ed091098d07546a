#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// A forecast from a past origin, reduced to its absolute errors: one row per lead, NaN where nothing was observed.
struct Hindcast {
  std::int64_t origin = 0;  ///< In steps.
  Matrix errors;
};

/// The past origins whose errors set the intervals. All lengths are in steps.
struct Calibration {
  std::int64_t stride = 1;    ///< Between them.
  std::int64_t memory = 365;  ///< How far back they reach.
  /// Unless 0, a lead reaches back only this far plus 60 leads: short leads have enough independent errors in less
  /// time.
  std::int64_t short_memory = 0;
  /// Unless 0, intervals widen by the RMS of the errors verified in this last span over that of all, if it is larger.
  std::int64_t recent = 0;
};

/// Sets prediction intervals from a method's own past errors, lead by lead, as the cutoff advances.
///
/// The half-width is the conformal quantile (rank (n + 1) level) of the absolute errors that were verified by the
/// cutoff. Errors of overlapping forecasts are not independent, so the quantile is widened by the ratio of Student's
/// t to the normal value, with one degree of freedom per non-overlapping forecast.
class IntervalCalibrator {
 public:
  /// The fewest verified errors from which an interval is given.
  static constexpr std::size_t fewest_errors = 10;

  /// @param hindcasts  in rising order of origin, `stride` steps apart where none is missing.
  /// @param memory     how many steps back an origin still counts.
  IntervalCalibrator(std::vector<Hindcast> hindcasts, std::int64_t stride, std::int64_t memory, double level)
      : IntervalCalibrator(std::move(hindcasts), Calibration{stride, memory}, level) {}
  IntervalCalibrator(std::vector<Hindcast> hindcasts, const Calibration& calibration, double level);

  /// Half-widths from the errors known at step `now`, which must not fall between calls; NaN where too few are known.
  /// The matrix is empty if there are no hindcasts.
  [[nodiscard]] Matrix half_widths(std::int64_t now);

 private:
  /// The errors of one variable at one lead: those of hindcasts [first, end), sorted.
  struct Pool {
    std::size_t first = 0;
    std::size_t end = 0;
    std::vector<double> sorted;
  };

  void advance(Pool& pool, std::size_t row, std::size_t variable, std::int64_t now) const;
  [[nodiscard]] double recent_excess(const Pool& pool, std::size_t row, std::size_t variable, std::int64_t now) const;
  double half_width(const std::vector<double>& sorted, std::int64_t lead);

  std::vector<Hindcast> hindcasts_;
  Calibration calibration_;
  double level_;
  std::vector<Pool> pools_;
  std::map<std::pair<std::int64_t, std::int64_t>, double> widening_;  ///< By count and independent count.
};

}  // namespace terracast
