#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bucket.hpp"
#include "terracast/core/recent.hpp"
#include "terracast/core/series.hpp"

namespace terracast::soil {

/// Moisture scaled to about 0 ... 1 by its range in the training period.
struct ScaledDepth {
  std::size_t variable = 0;
  double least = 0;
  double range = 1;

  [[nodiscard]] double operator()(double moisture) const { return (moisture - least) / range; }
};

/// What training fixes about one depth.
struct Profile {
  std::vector<ScaledDepth> depths;  ///< The depth itself, then its neighbours above and below that have readings.
  ScaledDepth above{};              ///< The probe next above, or else the depth itself.
  double depth_cm = 0;
  double mean_temperature = 0;  ///< deg C.
  std::size_t steps_per_day = 1;
  Bucket::Parameters bucket{};
};

/// @throws TooLittleHistory if the first variable has fewer than 10 readings.
[[nodiscard]] Profile fit_profile(SeriesView history, const std::optional<Bucket::Parameters>& known_bucket = {});

/// Follows the rain and what it meets, step by step. Missing rain is none; for other gaps the last value stands.
class Surroundings {
 public:
  explicit Surroundings(const Profile& profile);
  void update(SeriesView history, std::size_t row);

  [[nodiscard]] double rain() const { return rain_; }
  [[nodiscard]] const Conditions& conditions() const { return conditions_; }

 private:
  const Profile* profile_;
  double temperature_;
  double rain_ = 0;
  std::size_t steps_to_thaw_ = 0;
  RunningMean daily_temperature_;
  RunningMean weekly_temperature_;
  RunningMean weekly_deficit_;
  Conditions conditions_;
};

}  // namespace terracast::soil
