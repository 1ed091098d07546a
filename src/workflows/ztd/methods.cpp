#include <array>
#include <cmath>

#include "methods_impl.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/simple.hpp"

namespace terracast::ztd {
namespace {

class NoCorrection final : public ResidualModel {
 public:
  explicit NoCorrection(double variance) : variance_(variance) {}

  [[nodiscard]] Corrections at(std::span<const Location> /*sites*/, std::span<const Query> queries,
                               std::span<const Residuals> /*answers*/) const override {
    return {std::vector(queries.size(), Correction{0, variance_}), {}};
  }

 private:
  double variance_;
};

std::unique_ptr<ResidualModel> no_correction(std::vector<Residuals> stations, const SpaceSettings& settings,
                                             const Context& /*context*/) {
  return std::make_unique<NoCorrection>(base_variance(stations, settings.base_error));
}

/// Forecasts this multiple of the last reading: 1 is persistence, and 0 leaves the climatology.
template <int multiple>
class Repeat final : public Model {
 public:
  static std::unique_ptr<Forecaster> make() { return std::make_unique<Unfitted<Repeat>>(); }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    Matrix result(steps, history.values.cols());
    for (std::size_t s = 0; s < result.cols(); ++s) {
      std::ranges::fill(result.col(s), multiple * recent_value(history.values.col(s), history.step));
    }
    return result;
  }
};

}  // namespace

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
  const auto reach = static_cast<std::size_t>(std::chrono::hours{3} / step) + 1;
  for (std::size_t back = 1; back <= std::min(reach, readings.size()); ++back) {
    if (!std::isnan(readings[readings.size() - back])) return readings[readings.size() - back];
  }
  return missing;
}

std::span<const Method> methods() {
  static constexpr std::array all{
      Method{"auto", "", network_process, own_history},
      Method{"mgpt3", "", mgpt3, nullptr, "the test stations' own mean residual", false},
      Method{"gpt3", "gpt3", no_correction, Repeat<0>::make},
      Method{"unb3m", "unb3m", no_correction, Repeat<0>::make},
      Method{"persistence", "none", nullptr, Repeat<1>::make},
  };
  return all;
}

}  // namespace terracast::ztd
