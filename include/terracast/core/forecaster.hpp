#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/core/series.hpp"

namespace terracast {

struct Stored;

/// A forecast of one variable at one lead.
struct Estimate {
  double value = missing;
  double scale = 1;  ///< How large its error should be, relative to those from other cutoffs.
};

/// Follows a series from cutoff to cutoff. It may learn from how its earlier forecasts turned out.
class Walk {
 public:
  virtual ~Walk() = default;

  /// @param history    longer than at the last call; for a walk that learns, by one row.
  /// @param estimates  receives the first variable's forecast at each of the walk's leads, and then those of any more.
  virtual void advance(SeriesView history, SeriesView known_future, std::span<Estimate> estimates) = 0;
};

/// Lays out the result of Model::forecast() as a walk gives it.
/// @throws InputError if it has too few variables.
void pick_leads(const Matrix& forecast, std::span<const int> leads, std::span<Estimate> estimates);

/// What a fit chose.
struct FitReport {
  std::string summary{};
  std::vector<std::vector<double>> convergence{};  ///< For each search, its best value after each iteration.
};

/// A fitted forecaster. It is immutable, so threads may share it.
class Model {
 public:
  virtual ~Model() = default;

  /// @param history       the observations up to the cutoff, which may be later than the fit.
  /// @param known_future  what the user declared to be a forecast, such as weather; usually empty.
  /// @returns one row for each of the `steps` after the cutoff, and one column per predicted variable. These are the
  ///          history's first variables; any others are inputs only.
  [[nodiscard]] virtual Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const = 0;

  /// By default each cutoff gets its own forecast(). The model must outlive the walk.
  /// @param leads  in steps, rising. No lead's forecasts depend on which others are asked for.
  [[nodiscard]] virtual std::unique_ptr<Walk> walk(std::vector<int> leads) const;
  [[nodiscard]] virtual FitReport report() const { return {}; }
  /// What Forecaster::load() needs. A model that is quick to fit saves nothing.
  virtual void save(Stored& /*content*/) const {}
};

/// A model that keeps learning as it walks. One forecast walks the whole history, with no known future before the last
/// cutoff.
class OnlineModel : public Model {
 public:
  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const final;
  [[nodiscard]] std::unique_ptr<Walk> walk(std::vector<int> leads) const override = 0;
};

/// A method of forecasting. All scaling, smoothing, gap filling and tuning happen inside it, on the history given.
class Forecaster {
 public:
  virtual ~Forecaster() = default;

  /// @throws TooLittleHistory saying how much the method needs.
  [[nodiscard]] virtual std::unique_ptr<Model> fit(SeriesView history) const = 0;
  /// The model that fit() gave on this history, from what it saved.
  /// @throws InputError if the content is damaged.
  [[nodiscard]] virtual std::unique_ptr<Model> load(const Stored& /*content*/, SeriesView history) const {
    return fit(history);
  }
};

}  // namespace terracast
