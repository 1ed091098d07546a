#pragma once

#include <functional>

#include "terracast/workflows/ztd/climatology.hpp"

namespace terracast::ztd {

/// UNB3m (Leandro, Santos and Langley 2006): a table by latitude and season, which needs no data file.
/// It agrees with the University of New Brunswick's own program to 1e-6 mm.
class Unb3m final : public Climatology {
 public:
  /// Gives the orthometric height of a location that has an ellipsoidal one and no undulation.
  using Geoid = std::function<double(const Location&)>;

  explicit Unb3m(Geoid geoid = {}) : geoid_(std::move(geoid)) {}

  [[nodiscard]] std::vector<Atmosphere> at(std::span<const Location> locations,
                                           std::span<const Time> times) const override;
  [[nodiscard]] double orthometric_height(const Location& location) const override;
  [[nodiscard]] double typical_error() const override { return 55; }

 private:
  Geoid geoid_;
};

/// The slant delay is hydrostatic * zhd + wet * zwd.
struct MappingFactors {
  double hydrostatic = 1;
  double wet = 1;
};

/// Niell's (1996) mapping functions, for elevations of 3 to 90 degrees and an orthometric height in m.
[[nodiscard]] MappingFactors niell(double lat, double height, Time time, double elevation);

}  // namespace terracast::ztd
