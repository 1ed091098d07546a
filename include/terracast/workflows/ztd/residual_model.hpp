#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/workflows/ztd/climatology.hpp"

/// Models of the residual: the observed total delay minus a climatology's, in mm.
namespace terracast::ztd {

/// A view of one station's residuals, in time order.
struct Residuals {
  Location location;
  std::span<const Time> times;
  std::span<const double> values;
};

struct Query {
  std::size_t site = 0;
  Time time;
};

struct Correction {
  double mean = 0;
  double variance = 0;  ///< Of a new observation.
  double held = 0;  ///< How much of the pressure's departure from the climatology the mean already holds, from 0 to 1.
};

struct Corrections {
  std::vector<Correction> values;     ///< One per query.
  std::vector<std::size_t> screened;  ///< For each fitting station, at how many of the times it was distrusted.
};

/// A fitted model. It is immutable, so threads may share it; the residuals that it was fitted to must outlive it.
class ResidualModel {
 public:
  virtual ~ResidualModel() = default;

  /// @param queries  in time order.
  /// @param answers  the sites' own residuals, for a protocol that looks ahead; otherwise empty.
  [[nodiscard]] virtual Corrections at(std::span<const Location> sites, std::span<const Query> queries,
                                       std::span<const Residuals> answers = {}) const = 0;
  /// What a saved model keeps beside the observations.
  [[nodiscard]] virtual Stored learnt() const { return {}; }
};

/// 1 up to `full`, 0 from twice that, and smooth between.
[[nodiscard]] inline double fade(double distance, double full) {
  const double u = std::clamp(2 - distance / full, 0.0, 1.0);
  return u * u * (3 - 2 * u);
}

/// Shrinks a correction towards none, and its variance towards the climatology's.
[[nodiscard]] inline Correction faded(const Correction& correction, double weight, double base_variance) {
  return {weight * correction.mean, base_variance + weight * weight * (correction.variance - base_variance),
          weight * correction.held};
}

}  // namespace terracast::ztd
