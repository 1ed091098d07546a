#include "terracast/evaluate/trace.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/forecast/interval_calibrator.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_errors = 1500;  // A longer memory keeps the errors of every few cutoffs.

/// Gives one lead its intervals, within what the variable can do.
class LeadBands {
 public:
  LeadBands(int lead, const BandOptions& options) : options_(options), calibrator_(calibrator_for(lead, options)) {}

  /// Learns from the observation at a cutoff.
  void observe(std::int64_t row, double observed) {
    for (const Issued& due : calibrator_.advance(row))
      largest_error_ = std::fmax(largest_error_, std::abs(due.observed - due.centre));
    if (std::isnan(observed)) return;
    ++readings_;
    seen_ = {std::min(seen_.least, observed), std::max(seen_.most, observed)};
  }

  /// Bounds the forecast and sets its interval.
  /// @returns the probability of an observation under the threshold.
  double issue(Issued& forecast) {
    forecast.centre = bounded(forecast.centre);
    const Margins margins = std::isnan(forecast.centre) ? Margins{} : calibrator_.margins();
    if (!std::isnan(margins.up)) set_interval(forecast, margins);
    calibrator_.hold(forecast);
    if (std::isnan(margins.up) || std::isnan(options_.threshold)) return missing;
    return calibrator_.errors().share_below((options_.threshold - forecast.centre) /
                                            (margins.stretch * forecast.scale));
  }

 private:
  static IntervalCalibrator calibrator_for(int lead, const BandOptions& options) {
    const std::size_t stride = options.memory / most_errors | 1U;  // Odd, so that it visits every hour of the day.
    return {lead, options.level, ErrorDistribution(options.memory / stride), static_cast<std::int64_t>(stride)};
  }

  void set_interval(Issued& forecast, const Margins& margins) const {
    const double centre = forecast.centre;
    const double scale = forecast.scale;
    // A surprise in a calm spell is a huge scaled error, which must not be multiplied by the scale of a stormy one.
    const double widest = std::max(1.5 * largest_error_, 3 * scale);
    forecast.lo = bounded(centre - margins.stretch * std::min(scale * margins.down, widest));
    forecast.hi = bounded(centre + margins.stretch * std::min(scale * margins.up, widest));
    if (!options_.range.saturates || 10 * readings_ <= 9 * options_.memory) return;
    // An interval goes little past the extremes on record, unless the forecast itself does.
    const double margin = (seen_.most - seen_.least) / 10;
    forecast.lo = std::max(forecast.lo, std::min(seen_.least - margin, centre - 3 * scale));
    forecast.hi = std::min(forecast.hi, std::max(seen_.most + margin, centre + 3 * scale));
  }

  [[nodiscard]] double bounded(double value) const {
    return std::clamp(value, options_.range.least, options_.range.most);
  }

  BandOptions options_;
  IntervalCalibrator calibrator_;
  double largest_error_ = 0;
  std::size_t readings_ = 0;
  Range seen_{Range{}.most, Range{}.least};
};

}  // namespace

Trace trace_of(const Model& model, SeriesView series, std::size_t first, std::vector<int> leads,
               const KnownFuture& known_future) {
  const std::unique_ptr<Walk> walk = model.walk(leads);
  const Matrix blank(series.size() - first, leads.size());
  Trace trace{first, std::move(leads), blank, blank};
  std::vector<Estimate> estimates(trace.leads.size());
  for (std::size_t row = 0; row < blank.rows(); ++row) {
    const Time cutoff = series.time(first + row);
    walk->advance(series.until(cutoff), known_future ? known_future(cutoff) : Series{}, estimates);
    const bool has_reading = !std::isnan(series.values(first + row, 0));
    for (std::size_t k = 0; k < estimates.size(); ++k) {
      trace.value(row, k) = has_reading ? estimates[k].value : missing;
      trace.scale(row, k) = estimates[k].scale;
    }
  }
  return trace;
}

Bands bands_of(const Trace& trace, std::span<const double> observed, const BandOptions& options) {
  const Matrix blank(trace.value.rows(), trace.value.cols(), missing);
  Bands bands{blank, blank, blank, std::isnan(options.threshold) ? Matrix{} : blank};
  for (std::size_t column = 0; column < blank.cols(); ++column) {
    const auto lead = static_cast<std::size_t>(trace.leads[column]);
    LeadBands own(trace.leads[column], options);
    for (std::size_t row = 0; row < blank.rows(); ++row) {
      const std::size_t now = trace.first + row;
      Issued forecast{static_cast<std::int64_t>(row), trace.value(row, column), trace.scale(row, column),
                      row + lead < blank.rows() ? observed[now + lead] : missing};
      own.observe(forecast.origin, observed[now]);
      const double below = own.issue(forecast);
      bands.value(row, column) = forecast.centre;
      bands.lo(row, column) = forecast.lo;
      bands.hi(row, column) = forecast.hi;
      if (bands.below.rows() > 0) bands.below(row, column) = below;
    }
  }
  return bands;
}

}  // namespace terracast
