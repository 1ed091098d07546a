#include "terracast/evaluate/every_step.hpp"

#include <algorithm>
#include <cmath>

namespace terracast {
namespace {

constexpr std::size_t most_errors = 1500;  // A longer memory keeps the errors of every few cutoffs.

/// Uneven intervals, within what the variable can do.
class BoundedRule final : public IntervalRule {
 public:
  BoundedRule(int lead, const BandOptions& options) : IntervalRule(calibrator_for(lead, options)), options_(options) {}

  Band issue(Issued& forecast, double latest) override {
    if (!std::isnan(latest)) {
      ++readings_;
      seen_ = {std::min(seen_.least, latest), std::max(seen_.most, latest)};
    }
    forecast.centre = bounded(forecast.centre);
    const Margins margins = std::isnan(forecast.centre) ? Margins{} : calibrator().margins();
    if (std::isnan(margins.up)) return {forecast.centre};
    set_interval(forecast, margins);
    const double threshold = (options_.threshold - forecast.centre) / (margins.stretch * forecast.scale);
    return {forecast.centre, forecast.lo, forecast.hi,
            std::isnan(options_.threshold) ? missing : calibrator().errors().share_below(threshold)};
  }

 private:
  void learn(const Issued& verified) override {
    largest_error_ = std::fmax(largest_error_, std::abs(verified.observed - verified.centre));
  }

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
  double largest_error_ = 0;
  std::size_t readings_ = 0;
  Range seen_{Range{}.most, Range{}.least};
};

}  // namespace

Trace trace_of(const Model& model, SeriesView series, std::size_t first, std::vector<int> leads,
               const KnownFuture& known_future) {
  std::vector<Cutoff> cutoffs;
  for (std::size_t row = first; row < series.size(); ++row) cutoffs.push_back({static_cast<std::int64_t>(row)});
  Trace trace{std::move(cutoffs), std::move(leads)};
  trace.scale = trace.value;
  const auto origin_at = [&](std::size_t row) {
    const Time cutoff = series.time(first + row);
    return Origin{.cutoff = cutoff, .known_future = known_future ? known_future(cutoff) : Series{}};
  };
  walk_through(*model.walk(trace.leads), series, origin_at, 0, trace.cutoffs.size(), {&trace, 1});
  for (std::size_t row = 0; row < trace.cutoffs.size(); ++row) {
    if (!std::isnan(series.values(first + row, 0))) continue;
    for (std::size_t column = 0; column < trace.leads.size(); ++column) trace.value(row, column) = missing;
  }
  return trace;
}

Bands bands_of(const Trace& trace, std::span<const double> observed, const BandOptions& options) {
  const Matrix blank(trace.value.rows(), trace.value.cols(), missing);
  Bands bands{blank, blank, blank, std::isnan(options.threshold) ? Matrix{} : blank};
  for (std::size_t column = 0; column < blank.cols(); ++column) {
    BoundedRule rule(trace.leads[column], options);
    const std::vector<Band> own = replay(trace, column, observed, rule);
    std::ranges::transform(own, bands.value.col(column).begin(), &Band::value);
    std::ranges::transform(own, bands.lo.col(column).begin(), &Band::lo);
    std::ranges::transform(own, bands.hi.col(column).begin(), &Band::hi);
    if (bands.below.rows() > 0) std::ranges::transform(own, bands.below.col(column).begin(), &Band::probability);
  }
  return bands;
}

}  // namespace terracast
