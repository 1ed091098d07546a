#pragma once

#include <span>

#include "terracast/core/matrix.hpp"
#include "terracast/core/table.hpp"
#include "terracast/core/time.hpp"

namespace terracast::ztd {

struct Location {
  double lon = 0;  ///< Degrees.
  double lat = 0;
  double height = 0;            ///< Metres, above the ellipsoid unless `orthometric`.
  double undulation = missing;  ///< The geoid above the ellipsoid, m, if the user gave it.
  bool orthometric = false;
};

/// The air at a location, and the zenith delays that follow from it.
struct Atmosphere {
  double pressure = 0;          ///< hPa
  double temperature = 0;       ///< K
  double vapour_pressure = 0;   ///< hPa
  double mean_temperature = 0;  ///< Of the water vapour, K.
  double zhd = 0;               ///< mm
  double zwd = 0;

  [[nodiscard]] double ztd() const { return zhd + zwd; }
};

/// A model that needs no observations. Threads may share it.
class Climatology {
 public:
  virtual ~Climatology() = default;

  /// One result for each location and its time. A single location serves for all the times.
  [[nodiscard]] virtual std::vector<Atmosphere> at(std::span<const Location> locations,
                                                   std::span<const Time> times) const = 0;
  /// Columns for whatever else the model gives.
  [[nodiscard]] virtual Table extras(std::span<const Location> /*locations*/, std::span<const Time> /*times*/) const {
    return {};
  }
  /// Metres above the geoid.
  /// @throws InputError if the height is ellipsoidal and no undulation is known.
  [[nodiscard]] virtual double orthometric_height(const Location& location) const = 0;
  /// The root mean square error of the total delay to expect anywhere, mm.
  [[nodiscard]] virtual double typical_error() const = 0;
};

}  // namespace terracast::ztd
