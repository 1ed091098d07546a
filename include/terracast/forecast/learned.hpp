#pragma once

#include <cstdint>
#include <memory>

#include "terracast/core/forecaster.hpp"

/// Learners as forecasters of a series' first variable; any other variables are inputs from the past.
///
/// They read the last 24 steps, and predict the change from the last value for up to 24 steps at once. A longer
/// horizon is reached by feeding forecasts back, with the other variables held. Gaps are filled forward. They learn
/// from the latest 4,000 steps, and throw TooLittleHistory with fewer than 30 complete cases.
namespace terracast {

/// One set of trees per lead.
[[nodiscard]] std::unique_ptr<Forecaster> lightgbm_forecaster(std::size_t horizon, std::uint64_t seed);
[[nodiscard]] std::unique_ptr<Forecaster> lstm_forecaster(std::size_t horizon, std::uint64_t seed);
[[nodiscard]] std::unique_ptr<Forecaster> informer_forecaster(std::size_t horizon, std::uint64_t seed);

}  // namespace terracast
