#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace terracast::soil {

/// What a step's rain meets.
struct Conditions {
  double temperature = 0;  ///< About the last day's mean in deg C. Near and below 0, precipitation lies as snow.
  double warmth = 0;       ///< About the last week's mean temperature less the training mean, in units of 10 K.
  double deficit = 0;      ///< The mm by which the soil above has lately been short of its wettest.
  bool wintry = false;  ///< The soil has been frozen in the last two weeks, so its readings may follow ice, not water.
};

/// A bucket model of one depth, on moisture u scaled to its training range. Rain first fills the soil above, which
/// dries between storms; what spills over is routed down and wets the probe, which loses water by evaporation and
/// drainage.
class Bucket {
 public:
  static constexpr std::size_t parameter_count = 13;
  using Parameters = std::array<double, parameter_count>;

  /// Water on its way to the probe, in mm.
  struct Stores {
    double snow = 0;
    double above = 0;
    double routed = 0;
  };

  /// What a fit starts from, and is drawn to.
  [[nodiscard]] static Parameters prior(double depth_cm);
  Bucket(std::span<const double> parameters, double step_days);

  /// With the room above the probe, the gain and the routing rate multiplied by these.
  [[nodiscard]] Bucket varied(double room, double gain, double routing) const;

  /// Passes one step's rain through the stores, and returns the share of the probe's spare room that it fills.

  double wetting(Stores& stores, double rain, const Conditions& conditions) const;
  /// The share of the available water that evaporates in a step.
  [[nodiscard]] double evaporation(double warmth) const {
    return -std::expm1(-evaporation_ * std::exp(seasonality_ * warmth));
  }
  /// The moisture one step on.
  [[nodiscard]] double next(double u, double evaporation, double wetting) const {
    u -= evaporation * std::max(u - dry_, 0.0) + drainage_ * std::max(u - capacity_, 0.0);
    return u + std::max(saturated_ - u, 0.0) * wetting;
  }

 private:
  double room_above_;
  double kept_above_;
  double gain_;
  double evaporation_;
  double drainage_;
  double routing_;
  double dry_;
  double capacity_;
  double saturated_;
  double seasonality_;
  double bypass_;
  double melt_;
  double deficit_share_;
};

/// One value per step.
struct BucketHistory {
  std::span<const double> moisture;  ///< Scaled; NaN where not observed.
  std::span<const double> rain;
  std::span<const Conditions> conditions;
};

/// Fits the changes over one step and 1, 3 and 7 days together, given the rain that fell, under a soft-L1 loss.
[[nodiscard]] Bucket::Parameters fit_bucket(const BucketHistory& history, double depth_cm, std::size_t steps_per_day);

}  // namespace terracast::soil
