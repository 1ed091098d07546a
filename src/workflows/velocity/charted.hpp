#pragma once

#include "chart.hpp"

/// A patch of stations, laid flat in a chart.
namespace terracast::velocity {

/// One row per station, along the chart's axes.
struct Charted {
  Matrix sites;
  Matrix velocities;
  Matrix error_variances;

  Charted(const Network& patch, const Chart& chart);
};

/// The centre and scatter of rows, both proof against outliers and against a turn of the axes.
struct Spread {
  Pair centre{};
  std::array<Pair, 2> covariance{};

  explicit Spread(const Matrix& rows);
};

/// About the first station, and along the principal axes of the velocities or, for a vertical field, of the sites.
/// Neither depends on north.
[[nodiscard]] Chart principal_chart(const Network& patch, double radius);

}  // namespace terracast::velocity
