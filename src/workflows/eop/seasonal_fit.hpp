#pragma once

#include <optional>
#include <span>

#include "terracast/core/matrix.hpp"
#include "terracast/stats/least_squares.hpp"

namespace terracast::eop {

/// Fits a constant and periodic terms to daily values, with weights that fade with age.
class SeasonalFit {
 public:
  struct Settings {
    std::span<const double> periods;  ///< Days, as are the memories.
    double memory = 0;
    double line_memory = 0;  ///< Unless 0, there is a line too, which is refitted on this shorter memory.
  };

  /// Factors the design for series of `usual_rows`; other lengths work too, more slowly.
  SeasonalFit(const Settings& settings, std::size_t usual_rows);

  /// Subtracts the fit from each column, and returns its coefficients.
  [[nodiscard]] Matrix remove_from(Matrix& values) const;

  /// The terms on `count` days, from day `first` of the fitted series.
  [[nodiscard]] static Matrix design(const Settings& settings, double first, std::size_t count);

 private:
  Settings settings_;
  Matrix design_;
  LeastSquares all_terms_;
  std::optional<LeastSquares> line_;
};

}  // namespace terracast::eop
