#pragma once

#include "terracast/geo/sphere.hpp"
#include "terracast/workflows/ztd/methods.hpp"

namespace terracast::ztd {

/// The default in space: a Gaussian process over distance and height, epoch by epoch, which screens bad stations.
/// Stations that did not report at a time are interpolated to it, and trusted less. At most 5,000 stations.
[[nodiscard]] std::unique_ptr<ResidualModel> network_process(std::vector<Residuals> stations,
                                                             const SpaceSettings& settings, const Context& context);

/// MGPT3: a back-propagation network, started by a particle swarm, on latitude, longitude, height, day of year, hour
/// and the station's mean residual. At a new site that mean is interpolated from the fitting stations.
[[nodiscard]] std::unique_ptr<ResidualModel> mgpt3(std::vector<Residuals> stations, const SpaceSettings& settings,
                                                   const Context& context);

/// The default ahead: one ridge regression per lead, pooled over stations, on the recent anomalies, the monthly level
/// and the daily cycle.
[[nodiscard]] std::unique_ptr<Forecaster> own_history();

[[nodiscard]] std::vector<Vector3> positions_of(std::span<const Residuals> stations);

/// The variance of a climatology: the residuals' mean square, leaning on `base_error` while they are few.
[[nodiscard]] double base_variance(std::span<const Residuals> stations, double base_error);

/// The last reading of a station, if it is at most three hours old; otherwise NaN.
[[nodiscard]] double recent_value(std::span<const double> readings, Duration step);

}  // namespace terracast::ztd
