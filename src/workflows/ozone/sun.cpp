#include <algorithm>
#include <cmath>
#include <numbers>

#include "terracast/workflows/ozone/weather.hpp"

namespace terracast::ozone {

Sun sun_at(double lat, Time day) {
  using std::chrono::sys_days;
  const sys_days date = std::chrono::floor<std::chrono::days>(day);
  const auto day_of_year = (date - sys_days{std::chrono::year_month_day{date}.year() / 1 / 1}).count() + 1;
  const double angle = 2 * std::numbers::pi * static_cast<double>(day_of_year) / 365;
  const double phi = lat * std::numbers::pi / 180;
  const double delta = 0.409 * std::sin(angle - 1.39);
  const double omega = std::acos(std::clamp(-std::tan(phi) * std::tan(delta), -1.0, 1.0));
  return {24 * omega / std::numbers::pi,
          37.586 * (1 + 0.033 * std::cos(angle)) *
              (omega * std::sin(phi) * std::sin(delta) + std::cos(phi) * std::cos(delta) * std::sin(omega))};
}

}  // namespace terracast::ozone
