#pragma once

#include <memory>

#include "terracast/core/matrix.hpp"
#include "terracast/core/series.hpp"

namespace terracast {

/// A fitted forecaster. It is immutable, so threads may share it.
class Model {
 public:
  virtual ~Model() = default;

  /// @param history       the observations up to the cutoff, which may be later than the fit.
  /// @param known_future  what the user declared to be a forecast, such as weather; usually empty.
  /// @returns one row for each of the `steps` after the cutoff, and one column per predicted variable. These are the
  ///          history's first variables; any others are inputs only.
  [[nodiscard]] virtual Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const = 0;
};

/// A method of forecasting. All scaling, smoothing, gap filling and tuning happen inside it, on the history given.
class Forecaster {
 public:
  virtual ~Forecaster() = default;

  /// @throws TooLittleHistory saying how much the method needs.
  [[nodiscard]] virtual std::unique_ptr<Model> fit(SeriesView history) const = 0;
};

}  // namespace terracast
