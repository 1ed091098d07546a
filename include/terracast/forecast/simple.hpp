#pragma once

#include <memory>
#include <span>
#include <vector>

#include "terracast/core/forecaster.hpp"

/// Simple forecasters of a series' first variable. They bridge gaps with the last reading.
namespace terracast {

/// The last `count` values at most, with each gap given the reading before it. It starts at a reading, so it is empty
/// if there is none among them.
[[nodiscard]] std::vector<double> carried_forward(std::span<const double> values, std::size_t count);

/// The forecaster of a model that has nothing to fit.
template <class Fixed>
class Unfitted final : public Forecaster {
 public:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView /*history*/) const override { return std::make_unique<Fixed>(); }
};

/// The last reading, at every lead.
[[nodiscard]] std::unique_ptr<Forecaster> persistence();

/// Autoregression about the training mean, with up to 40 lags chosen by Schwarz's criterion.
[[nodiscard]] std::unique_ptr<Forecaster> centred_autoregression();

}  // namespace terracast
