#pragma once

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

/// The climatology alone, in space and ahead.
[[nodiscard]] std::unique_ptr<ResidualModel> no_correction(std::vector<Residuals> stations,
                                                           const SpaceSettings& settings, const Context& context);
[[nodiscard]] std::unique_ptr<Forecaster> no_departure();

/// Persistence.
[[nodiscard]] std::unique_ptr<Forecaster> last_reading();

}  // namespace terracast::ztd
