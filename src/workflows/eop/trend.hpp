#pragma once

#include <functional>
#include <span>

#include "terracast/core/forecaster.hpp"

namespace terracast::eop {

/// A line and waves for each variable of a daily series.
class Trend {
 public:
  /// @param periods       days. They must outlive this.
  /// @param coefficients  of the terms of harmonic_design(), in days from `start`; a column for each variable.
  Trend(std::span<const double> periods, Time start, Matrix coefficients);

  [[nodiscard]] Series removed_from(SeriesView series) const;
  /// The trend's continuation, plus the model's forecast of what it leaves. Any known future has the history's columns.
  [[nodiscard]] Matrix forecast(const Model& of_residual, SeriesView history, SeriesView known_future,
                                std::size_t steps) const;

 private:
  /// Adds `sign` times the trend to daily values that begin at `first`.
  void add_to(Matrix& values, Time first, double sign) const;

  std::span<const double> periods_;
  Time start_;
  Matrix coefficients_;
  Matrix terms_;  ///< Over one run of days. Any other run is this one at other phases.
};

using TrendFit = std::function<Trend(SeriesView history)>;

/// Fits a trend, and a model of what it leaves.
/// @param lookback  the most days that a fitted model of the residual reads.
[[nodiscard]] std::unique_ptr<Forecaster> detrended(TrendFit fit, std::size_t lookback,
                                                    std::unique_ptr<Forecaster> of_residual);

}  // namespace terracast::eop
