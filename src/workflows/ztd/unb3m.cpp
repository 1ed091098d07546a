#include "terracast/workflows/ztd/unb3m.hpp"

#include <algorithm>
#include <array>

#include "terracast/core/error.hpp"
#include "terracast/workflows/ztd/physics.hpp"

namespace terracast::ztd {
namespace {

/// Rows for the latitudes 15, 30, 45, 60 and 75.
template <std::size_t N>
using ByLatitude = std::array<std::array<double, N>, 5>;

// Pressure (hPa), temperature (K), relative humidity (%), lapse rate (K/km) and lambda, at sea level.
constexpr ByLatitude<5> means{{{1013.25, 299.65, 75.0, 6.30, 2.77},
                               {1017.25, 294.15, 80.0, 6.05, 3.15},
                               {1015.75, 283.15, 76.0, 5.58, 2.57},
                               {1011.75, 272.15, 77.5, 5.39, 1.81},
                               {1013.00, 263.65, 82.5, 4.53, 1.55}}};
constexpr ByLatitude<5> amplitudes{{{0, 0, 0, 0, 0},
                                    {-3.75, 7.0, 0, 0.25, 0.33},
                                    {-2.25, 11.0, -1.0, 0.32, 0.46},
                                    {-1.75, 15.0, -2.5, 0.81, 0.74},
                                    {-0.50, 14.5, 2.5, 0.62, 0.30}}};

// Niell's a, b and c.
constexpr ByLatitude<3> dry_means{{{1.2769934e-3, 2.9153695e-3, 62.610505e-3},
                                   {1.2683230e-3, 2.9152299e-3, 62.837393e-3},
                                   {1.2465397e-3, 2.9288445e-3, 63.721774e-3},
                                   {1.2196049e-3, 2.9022565e-3, 63.824265e-3},
                                   {1.2045996e-3, 2.9024912e-3, 64.258455e-3}}};
constexpr ByLatitude<3> dry_amplitudes{{{0, 0, 0},
                                        {1.2709626e-5, 2.1414979e-5, 9.0128400e-5},
                                        {2.6523662e-5, 3.0160779e-5, 4.3497037e-5},
                                        {3.4000452e-5, 7.2562722e-5, 84.795348e-5},
                                        {4.1202191e-5, 11.723375e-5, 170.37206e-5}}};
constexpr ByLatitude<3> wet_means{{{5.8021897e-4, 1.4275268e-3, 4.3472961e-2},
                                   {5.6794847e-4, 1.5138625e-3, 4.6729510e-2},
                                   {5.8118019e-4, 1.4572752e-3, 4.3908931e-2},
                                   {5.9727542e-4, 1.5007428e-3, 4.4626982e-2},
                                   {6.1641693e-4, 1.7599082e-3, 5.4736038e-2}}};

template <std::size_t N>
std::array<double, N> look_up(const ByLatitude<N>& mean, const ByLatitude<N>& amplitude, double lat, Time time) {
  const double season = std::cos(2 * std::numbers::pi * (day_of_year(time) + (lat < 0 ? 182.625 : 0) - 28) / 365.25);
  const double position = std::clamp(std::abs(lat) / 15 - 1, 0.0, 4.0);
  const std::size_t row = std::min<std::size_t>(static_cast<std::size_t>(position), 3);
  std::array<double, N> values{};
  for (std::size_t i = 0; i < N; ++i) {
    values[i] = std::lerp(mean[row][i] - season * amplitude[row][i], mean[row + 1][i] - season * amplitude[row + 1][i],
                          position - static_cast<double>(row));
  }
  return values;
}

/// What does not change with the season.
struct Place {
  double lat = 0;
  double height = 0;
  double gravity = 0;
};

Place place_at(double lat, double height) {
  const double tan_geocentric = (1 - 6.6943799901413e-3) * std::tan(lat * degree);
  return {lat, height, gravity_factor(2 / (1 + tan_geocentric * tan_geocentric) - 1, height)};
}

Atmosphere atmosphere(const Place& place, Time time) {
  const auto [lat, height, gravity] = place;
  const auto [p0, t0, humidity, lapse_per_km, lambda] = look_up(means, amplitudes, lat, time);
  const double lapse = lapse_per_km / 1000;
  const double saturation = 0.01 * std::exp(1.2378847e-5 * t0 * t0 - 1.9121316e-2 * t0 + 33.93711047 - 6343.1645 / t0);
  const double e0 =
      humidity / 100 * saturation * (1.00062 + 3.14e-6 * p0 + 5.6e-7 * (t0 - zero_celsius) * (t0 - zero_celsius));
  const double t = t0 - lapse * height;
  const double thinning = standard_gravity / (287.054 * lapse) * std::log(t / t0);
  const double p = p0 * std::exp(thinning);
  const double e = e0 * std::exp(thinning * (lambda + 1));

  const double scale_height = 8314.34 / 28.9644 / (9.784 * gravity * (lambda + 1));
  const double tm = t * (1 - lapse * scale_height);
  return {p, t, e, tm, hydrostatic_delay(p, gravity), wet_delay(e, tm, scale_height)};
}

double continued_fraction(const std::array<double, 3>& coefficients, double sine) {
  const auto [a, b, c] = coefficients;
  return (1 + a / (1 + b / (1 + c))) / (sine + a / (sine + b / (sine + c)));
}

}  // namespace

std::vector<Atmosphere> Unb3m::at(std::span<const Location> locations, std::span<const Time> times) const {
  std::vector<Atmosphere> result(times.size());
  Place place;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i < locations.size()) place = place_at(locations[i].lat, orthometric_height(locations[i]));
    result[i] = atmosphere(place, times[i]);
  }
  return result;
}

double Unb3m::orthometric_height(const Location& location) const {
  if (location.orthometric) return location.height;
  if (!std::isnan(location.undulation)) return location.height - location.undulation;
  if (geoid_) return geoid_(location);
  throw InputError(
      "UNB3m needs heights above sea level: say that yours are with --orthometric, add an undulation column, or get "
      "the geoid with: terracast data fetch gpt3_5");
}

MappingFactors niell(double lat, double height, Time time, double elevation) {
  const double sine = std::sin(elevation * degree);
  const double per_km = 1 / sine - continued_fraction({2.53e-5, 5.49e-3, 1.14e-3}, sine);
  return {continued_fraction(look_up(dry_means, dry_amplitudes, lat, time), sine) + per_km * height / 1000,
          continued_fraction(look_up(wet_means, {}, lat, time), sine)};
}

}  // namespace terracast::ztd
