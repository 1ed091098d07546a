#pragma once

#include <functional>
#include <memory>

#include "terracast/core/forecaster.hpp"

/// Forecasters made of other forecasters.
namespace terracast {

/// Fits and runs a forecaster on each variable alone.
[[nodiscard]] std::unique_ptr<Forecaster> per_variable(std::unique_ptr<Forecaster> forecaster);

/// Turns a history into the one to use: a part of it, or a new series that it leaves in `storage`.
using Preparation = std::function<SeriesView(SeriesView history, Series& storage)>;

/// Prepares each history, for fitting and for forecasting, before the forecaster sees it.
[[nodiscard]] std::unique_ptr<Forecaster> on_prepared(Preparation prepare, std::unique_ptr<Forecaster> forecaster);

/// The weighted mean of two forecasters.
[[nodiscard]] std::unique_ptr<Forecaster> blend(std::unique_ptr<Forecaster> first, std::unique_ptr<Forecaster> second,
                                                double second_weight);

}  // namespace terracast
