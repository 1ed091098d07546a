#include "terracast/evaluate/trace.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/forecast/error_distribution.hpp"
#include "terracast/forecast/interval_calibrator.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_errors = 1500;  // A longer memory keeps the errors of every few cutoffs.

constexpr double stretch_per_miss = 0.0075;  // In the logarithm, times the miss rate; overlapping forecasts share it.

class LeadCalibrator {
 public:
  LeadCalibrator(const Trace& trace, std::size_t column, const BandOptions& options, Bands& bands)
      : trace_(&trace),
        column_(column),
        lead_(static_cast<std::size_t>(trace.leads[column])),
        options_(options),
        stride_(options.memory / most_errors | 1U),  // Odd, so that it visits every hour of the day.
        errors_(options.memory / stride_),
        rate_(stretch_per_miss / (1 - options.level) / std::sqrt(static_cast<double>(lead_))),
        bands_(&bands) {}

  /// Learns from the forecast that this cutoff's observation verifies.
  void verify(std::size_t row, double observed) {
    if (std::isnan(observed)) return;
    ++readings_;
    seen_ = {std::min(seen_.least, observed), std::max(seen_.most, observed)};
    if (row < lead_) return;
    const std::size_t issued = row - lead_;
    const double error = observed - bands_->value(issued, column_);
    largest_error_ = std::fmax(largest_error_, std::abs(error));
    if (issued % stride_ == 0) errors_.add(error / trace_->scale(issued, column_));
    if (std::isnan(bands_->lo(issued, column_))) return;
    const bool missed = observed < bands_->lo(issued, column_) || observed > bands_->hi(issued, column_);
    log_stretch_ = std::clamp(log_stretch_ + rate_ * ((missed ? 1 : 0) - (1 - options_.level)), -1.0, 1.5);
  }

  void issue(std::size_t row) {
    const double value = bands_->value(row, column_) = bounded(trace_->value(row, column_));
    if (errors_.size() < IntervalCalibrator::fewest_errors || std::isnan(value)) return;
    // Forecasts that overlap err together. A few independent errors fall short of the tails, and tell little of their
    // skew.
    const double independent =
        static_cast<double>(errors_.size() * stride_) / static_cast<double>(std::max(lead_, stride_));
    const double doubt = 2 / (2 + independent);
    const double down = std::max(-errors_.quantile((1 - options_.level) / 2), 0.0);
    const double up = std::max(errors_.quantile((1 + options_.level) / 2), 0.0);
    // A surprise in a calm spell is a huge scaled error, which must not be multiplied by the scale of a stormy one.
    const double own_scale = trace_->scale(row, column_);
    const double widest = std::max(1.5 * largest_error_, 3 * own_scale);
    const double stretch = std::exp(log_stretch_) * (1 + doubt);
    bands_->lo(row, column_) = bounded(value - stretch * std::min(own_scale * std::max(down, doubt * up), widest));
    bands_->hi(row, column_) = bounded(value + stretch * std::min(own_scale * std::max(up, doubt * down), widest));
    if (options_.range.saturates && 10 * readings_ > 9 * options_.memory) keep_near_record(row, value, own_scale);
    if (!std::isnan(options_.threshold))
      bands_->below(row, column_) = errors_.share_below((options_.threshold - value) / (stretch * own_scale));
  }

 private:
  /// An interval goes little past the extremes on record, unless the forecast itself does.
  void keep_near_record(std::size_t row, double value, double scale) {
    const double margin = (seen_.most - seen_.least) / 10;
    bands_->lo(row, column_) = std::max(bands_->lo(row, column_), std::min(seen_.least - margin, value - 3 * scale));
    bands_->hi(row, column_) = std::min(bands_->hi(row, column_), std::max(seen_.most + margin, value + 3 * scale));
  }

  [[nodiscard]] double bounded(double value) const {
    return std::clamp(value, options_.range.least, options_.range.most);
  }

  const Trace* trace_;
  std::size_t column_;
  std::size_t lead_;
  BandOptions options_;
  std::size_t stride_;
  ErrorDistribution errors_;
  double rate_;
  double log_stretch_ = 0;
  double largest_error_ = 0;
  std::size_t readings_ = 0;
  Range seen_{Range{}.most, Range{}.least};
  Bands* bands_;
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
    LeadCalibrator calibrator(trace, column, options, bands);
    for (std::size_t row = 0; row < blank.rows(); ++row) {
      calibrator.verify(row, observed[trace.first + row]);
      calibrator.issue(row);
    }
  }
  return bands;
}

}  // namespace terracast
