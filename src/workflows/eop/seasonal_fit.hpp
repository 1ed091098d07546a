#pragma once

#include <limits>
#include <memory>
#include <span>

#include "terracast/stats/least_squares.hpp"
#include "trend.hpp"

namespace terracast::eop {

/// Fits a trend to daily values by weighted least squares. Copies share the factored design.
class SeasonalFit {
 public:
  /// All lengths are in days.
  struct Settings {
    std::span<const double> periods;
    bool has_line = false;                                    ///< Or else only a constant.
    double memory = std::numeric_limits<double>::infinity();  ///< The age at which a weight has faded to 1/e.
  };

  /// Factors the design for series of this many rows; other lengths work too, more slowly.
  SeasonalFit(const Settings& settings, std::size_t usual_rows);

  [[nodiscard]] Trend operator()(SeriesView history) const;

  /// The same fit, factored for this many rows.
  [[nodiscard]] SeasonalFit for_rows(std::size_t rows) const;
  /// For the usual rows.
  [[nodiscard]] const LeastSquares& solver() const { return *solver_; }

 private:
  Settings settings_;
  std::size_t rows_;
  std::shared_ptr<const LeastSquares> solver_;
};

}  // namespace terracast::eop
