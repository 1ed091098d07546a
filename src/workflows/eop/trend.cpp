#include "trend.hpp"

#include <complex>
#include <numbers>

#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

constexpr std::size_t run_days = 128;

/// Adds the real part of amplitude (cosine + i sine), turning the amplitude from one run of days to the next.
TERRACAST_VECTORIZED void add_wave(std::span<double> values, Complex amplitude, std::span<const double> cosine,
                                   std::span<const double> sine) {
  for (std::size_t first = 0; first < values.size(); first += run_days) {
    const auto run = values.subspan(first, std::min(run_days, values.size() - first));
    for (std::size_t i = 0; i < run.size(); ++i) run[i] += amplitude.real() * cosine[i] - amplitude.imag() * sine[i];
    amplitude *= Complex(cosine[run_days], sine[run_days]);
  }
}

TERRACAST_VECTORIZED void add_line(std::span<double> values, double at_first, double per_day) {
  const auto days = static_cast<int>(values.size());
  for (int day = 0; day < days; ++day) values[static_cast<std::size_t>(day)] += at_first + per_day * day;
}

}  // namespace

Trend::Trend(std::span<const double> periods, Time start, Matrix coefficients)
    : periods_(periods),
      start_(start),
      coefficients_(std::move(coefficients)),
      terms_(harmonic_design(periods, 0, run_days + 1)) {}

void Trend::add_to(Matrix& values, Time first, double sign) const {
  const auto day = static_cast<double>((first - start_) / one_day);
  for (std::size_t col = 0; col < values.cols(); ++col) {
    const double slope = sign * coefficients_(1, col) * terms_(1, 1);
    add_line(values.col(col), sign * coefficients_(0, col) + slope * day, slope);
  }
  for (std::size_t cosine = 2; const double period : periods_) {
    const Complex phase = sign * std::polar(1.0, 2 * std::numbers::pi * day / period);
    for (std::size_t col = 0; col < values.cols(); ++col) {
      const Complex amplitude(coefficients_(cosine, col), -coefficients_(cosine + 1, col));
      add_wave(values.col(col), amplitude * phase, terms_.col(cosine), terms_.col(cosine + 1));
    }
    cosine += 2;
  }
}

Series Trend::removed_from(SeriesView series) const {
  Series residual = copy_of(series);
  if (series.size() > 0) add_to(residual.values, series.start, -1);
  return residual;
}

Matrix Trend::forecast(const Model& of_residual, SeriesView history, SeriesView known_future, std::size_t steps) const {
  Matrix result = of_residual.forecast(removed_from(history), removed_from(known_future), steps);
  add_to(result, history.end() + one_day, 1);
  return result;
}

std::unique_ptr<Forecaster> detrended(TrendFit fit, std::size_t lookback, std::unique_ptr<Forecaster> of_residual) {
  return forecaster_from([fit = std::move(fit), lookback, of_residual = std::move(of_residual)](SeriesView training) {
    Trend trend = fit(training);
    auto model = of_residual->fit(trend.removed_from(training));
    return [trend = std::move(trend), lookback, model = std::move(model)](SeriesView history, SeriesView known_future,
                                                                          std::size_t steps) {
      return trend.forecast(*model, history.last(lookback), known_future, steps);
    };
  });
}

}  // namespace terracast::eop
