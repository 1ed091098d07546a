#pragma once

#include <algorithm>
#include <array>

#include "terracast/workflows/ztd/physics.hpp"
#include "terracast/workflows/ztd/ztd.hpp"

/// Splits a total delay into its hydrostatic and wet parts, and its water.
namespace terracast::ztd {

/// The climatology's air, with what was measured in its place. Either may be missing.
inline Atmosphere with_measured(Atmosphere air, const Location& location, double pressure, double celsius) {
  if (!std::isnan(pressure)) {
    air.pressure = pressure;
    air.zhd = hydrostatic_delay(pressure, gravity_factor(std::cos(2 * degree * location.lat), location.height));
  }
  if (!std::isnan(celsius)) {
    air.temperature = celsius + zero_celsius;
    air.mean_temperature = bevis_mean_temperature(air.temperature);
  }
  return air;
}

/// Columns of delays, filled row by row from any thread.
class DelayColumns {
 public:
  explicit DelayColumns(std::size_t rows) {
    for (const auto& [name, meaning] : {std::pair{"ztd", "zenith total delay"},
                                        {"ztd_lo", "lower end of the interval of ztd"},
                                        {"ztd_hi", "upper end of the interval of ztd"},
                                        {"zhd", "zenith hydrostatic delay"},
                                        {"zwd", "zenith wet delay"},
                                        {"pwv", "precipitable water"}}) {
      table_.columns.push_back(
          {.name = name, .cells = Numbers(rows, missing), .decimals = decimals, .unit = "mm", .meaning = meaning});
    }
  }

  /// The wet part is what the hydrostatic part leaves. Water cannot be negative, though that can.
  void set(std::size_t row, const Atmosphere& air, double ztd, double half_width) {
    const double zwd = ztd - air.zhd;
    const std::array values{ztd,
                            ztd - half_width,
                            ztd + half_width,
                            air.zhd,
                            zwd,
                            std::isnan(zwd) ? missing : precipitable_water(std::max(zwd, 0.0), air.mean_temperature)};
    for (std::size_t c = 0; c < values.size(); ++c) std::get<Numbers>(table_.columns[c].cells)[row] = values[c];
  }

  [[nodiscard]] Table finish() && { return std::move(table_); }

 private:
  Table table_;
};

inline Column pressure_sources(const Numbers& pressure) {
  Texts sources;
  for (const double value : pressure) sources.push_back(std::isnan(value) ? "model" : "measured");
  return {"pressure_source", std::move(sources)};
}

}  // namespace terracast::ztd
