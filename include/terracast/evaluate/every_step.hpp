#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "terracast/evaluate/backtest.hpp"

/// The backtest of a model that is fitted once and then walks through every later cutoff.
namespace terracast {

/// Gives the forecasts of other quantities that had been issued by a cutoff.
using KnownFuture = std::function<Series(Time cutoff)>;

/// Of the first variable, from row `first` to the end of the series. `known_future` may be empty.
[[nodiscard]] Trace trace_of(const Model& model, SeriesView series, std::size_t first, std::vector<int> leads,
                             const KnownFuture& known_future);

/// The values that a quantity can take.
struct Range {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool saturates = false;  ///< Its true limits are nearer and unknown, and it comes close to them within a memory.
};

struct BandOptions {
  double level = 0.95;
  std::size_t memory = 365;  ///< How many steps back an error still counts.
  Range range{};
  double threshold = missing;
};

/// Laid out as the trace, and NaN where it has no forecast or too few errors were known.
struct Bands {
  Matrix value;
  Matrix lo;
  Matrix hi;
  Matrix below;  ///< The probability of an observation under the threshold; empty without one.
};

/// Intervals for each cutoff from the scaled errors that had been verified by then. They need not be symmetric.
/// @param observed  the whole series of the forecast variable.
[[nodiscard]] Bands bands_of(const Trace& trace, std::span<const double> observed, const BandOptions& options);

}  // namespace terracast
