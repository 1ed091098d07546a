#pragma once

#include <functional>
#include <memory>

#include "terracast/core/forecaster.hpp"

/// Forecasters made of other forecasters.
namespace terracast {

/// Model::forecast() and Forecaster::fit() as functions. What a fit returns must own all that it uses.
using Forecasting =
    std::move_only_function<Matrix(SeriesView history, SeriesView known_future, std::size_t steps) const>;
using Fitting = std::move_only_function<Forecasting(SeriesView history) const>;

/// The forecaster that fits by a function.
[[nodiscard]] std::unique_ptr<Forecaster> forecaster_from(Fitting fit);

/// Fits and runs a forecaster on each variable alone.
[[nodiscard]] std::unique_ptr<Forecaster> per_variable(std::unique_ptr<Forecaster> forecaster);

/// Turns a history into the one to use: a part of it, or a new series that it leaves in `storage`.
using Preparation = std::function<SeriesView(SeriesView history, Series& storage)>;

/// Prepares each history, for fitting and for forecasting, before the forecaster sees it.
[[nodiscard]] std::unique_ptr<Forecaster> on_prepared(Preparation prepare, std::unique_ptr<Forecaster> forecaster);

/// How to get a forecast out of a fitted model.
using Use = std::function<Matrix(const Model& model, SeriesView history, SeriesView known_future, std::size_t steps)>;

/// Fits a forecaster on the prepared history, and forecasts through `use`.
[[nodiscard]] std::unique_ptr<Forecaster> wrapped(Preparation prepare, Use use, std::unique_ptr<Forecaster> forecaster);

/// Shows a forecaster only the first `count` variables, and no known future.
[[nodiscard]] std::unique_ptr<Forecaster> on_first_variables(std::size_t count, std::unique_ptr<Forecaster> forecaster);

/// The weighted mean of two forecasters.
/// @param ramp  the second weight grows as the square of the lead, and is reached after this many steps.
[[nodiscard]] std::unique_ptr<Forecaster> blend(std::unique_ptr<Forecaster> first, std::unique_ptr<Forecaster> second,
                                                double second_weight, std::size_t ramp = 1);

}  // namespace terracast
