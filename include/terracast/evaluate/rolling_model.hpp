#pragma once

#include <span>
#include <string>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/evaluate/rolling.hpp"

namespace terracast {

/// A method fitted to each station. It keeps the training rows, over which online learning and the intervals are
/// replayed, so that a later forecast needs only the newer observations.
struct RollingModel {
  struct Station {
    StationSeries training;  ///< Its `saved` holds the fits.

    void store(Archive& archive);
  };
  std::vector<Station> stations;

  void store(Archive& archive);
};

/// A variable that is too short is reported and left out.
[[nodiscard]] RollingModel fit_rolling(std::span<const StationSeries> records, std::span<const SeriesMethod> methods,
                                       const RollingPredictOptions& options, const Context& context);

/// The model's stations, continued by those of `newer`; all of them as they were if there are none. predict_rolling()
/// uses their fits instead of making new ones.
/// @throws InputError if no station matches, or the readings fall between the model's steps.
[[nodiscard]] std::vector<StationSeries> continued(const RollingModel& model, std::span<const StationSeries> newer,
                                                   const Context& context);

}  // namespace terracast
