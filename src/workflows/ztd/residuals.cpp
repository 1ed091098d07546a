#include "residuals.hpp"

#include <cmath>

#include "terracast/core/series.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast::ztd {

std::vector<Vector3> positions_of(std::span<const Residuals> stations) {
  std::vector<Vector3> positions;
  for (const Residuals& station : stations) {
    positions.push_back(frame_at(station.location.lon, station.location.lat).up);
  }
  return positions;
}

double base_variance(std::span<const Residuals> stations, double base_error) {
  // Weather lasts for days and spans regions, so the evidence is counted in days, however many stations report.
  constexpr double days_in_prior = 10;
  double squares = 0;
  double count = 0;
  double days = 0;
  for (const Residuals& station : stations) {
    squares += dot(station.values, station.values);
    count += static_cast<double>(station.values.size());
    days = std::max(days, std::min(static_cast<double>(station.times.size()),
                                   to_mjd(station.times.back()) - to_mjd(station.times.front())));
  }
  return std::lerp(base_error * base_error, squares / std::max(count, 1.0), days / (days + days_in_prior));
}

double recent_value(std::span<const double> readings, Duration step) {
  const auto recent =
      readings.last(std::min(static_cast<std::size_t>(std::chrono::hours{3} / step) + 1, readings.size()));
  const std::size_t gap = trailing_gap(recent);
  return gap < recent.size() ? recent[recent.size() - 1 - gap] : missing;
}

}  // namespace terracast::ztd
