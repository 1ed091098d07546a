#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/forecast/error_distribution.hpp"

namespace terracast {

/// The past origins whose errors set the intervals. All lengths are in steps.
struct Calibration {
  std::int64_t stride = 1;    ///< They are multiples of this.
  std::int64_t memory = 365;  ///< How far back they reach.
  /// Unless 0, a lead reaches back only this far plus 60 leads: short leads have enough independent errors in less
  /// time.
  std::int64_t short_memory = 0;
  /// Unless 0, intervals widen by the RMS of the errors verified in this last span over that of all, if it is larger.
  std::int64_t recent = 0;
  /// The past origins within a span this long share the fit at its first, which makes their errors slightly larger.
  std::int64_t refit = 0;

  /// A shared fit serves for no longer than its history divided by this.
  static constexpr std::size_t history_per_age = 20;
};

/// A past forecast, and what came of it.
struct Issued {
  std::int64_t origin = 0;  ///< In steps.
  double centre = 0;
  double scale = 1;  ///< The size expected of its error.
  double observed = missing;
  double lo = missing;  ///< The interval that went with it, if any.
  double hi = missing;
  double estimate = missing;  ///< The method's own value, before any rule moved the centre.

  [[nodiscard]] double scaled_error() const { return (observed - centre) / scale; }
};

/// How far an interval reaches below and above its centre, in units of the forecast's scale.
struct Margins {
  double down = missing;
  double up = missing;
  double stretch = 1;  ///< A further factor on both, for few errors and recent misses.
};

/// Sets the intervals of one variable at one lead from a method's own errors, as the cutoff advances. It holds each
/// forecast back until its outcome is due, so no interval can depend on a later observation.
class IntervalCalibrator {
 public:
  /// The fewest verified errors from which an interval is given.
  static constexpr std::size_t fewest_errors = 10;

  /// Remembers a span of time, and only the sizes of the errors: for half_width().
  /// @param lead  the steps from an origin until its outcome is known.
  IntervalCalibrator(std::int64_t lead, double level, const Calibration& calibration);
  /// Remembers a number of errors, across any gap, and starts from those given: for margins().
  /// @param stride  only the origins a multiple of this after the first count.
  IntervalCalibrator(std::int64_t lead, double level, ErrorDistribution errors, std::int64_t stride = 1);

  /// Origins must rise.
  void hold(const Issued& forecast) { issued_.push_back(forecast); }
  /// Learns the errors that are known at step `now`, which must not fall between calls.
  /// @returns the forecasts that have just come due, until the next hold().
  std::span<const Issued> advance(std::int64_t now);

  /// The scaled errors that count now.
  [[nodiscard]] const ErrorDistribution& errors() const { return errors_; }

  /// The conformal quantile of the errors' sizes, of rank (n + 1) level; NaN if too few are known.
  /// Overlapping forecasts err together, so it is widened by the ratio of Student's t to the normal value, with one
  /// degree of freedom per forecast that does not overlap.
  [[nodiscard]] double half_width() const;

  /// For skewed errors: a quantile on each side; NaN if too few are known. The stretch grows after each interval that
  /// missed and eases after each hit, which holds the long-run coverage at the level when the errors change character
  /// (as in adaptive conformal inference; Gibbs and Candes 2021, arXiv:2106.00170).
  [[nodiscard]] Margins margins() const;

 private:
  [[nodiscard]] bool counts(const Issued& forecast) const;
  void restretch(const Issued& forecast);
  [[nodiscard]] double recent_excess() const;

  std::int64_t lead_;
  double level_;
  Calibration calibration_;
  bool keeps_signs_ = false;
  ErrorDistribution errors_;
  std::vector<Issued> issued_;
  std::size_t forgotten_ = 0;  ///< Of `issued_`, these first are too old, and those from `verified_` on not yet due.
  std::size_t verified_ = 0;
  std::int64_t now_ = 0;
  double log_stretch_ = 0;
};

}  // namespace terracast
