#pragma once

#include "terracast/geo/sphere.hpp"
#include "terracast/workflows/ztd/residual_model.hpp"

/// What several methods ask of the stations' residuals.
namespace terracast::ztd {

[[nodiscard]] std::vector<Vector3> positions_of(std::span<const Residuals> stations);

/// The variance of a climatology: the residuals' mean square, leaning on `base_error` while they are few.
[[nodiscard]] double base_variance(std::span<const Residuals> stations, double base_error);

/// The last reading of a station, if it is at most three hours old; otherwise NaN.
[[nodiscard]] double recent_value(std::span<const double> readings, Duration step);

}  // namespace terracast::ztd
