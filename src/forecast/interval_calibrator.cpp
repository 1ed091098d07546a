#include "terracast/forecast/interval_calibrator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast {
namespace {

constexpr std::int64_t leads_remembered = 60;
constexpr double stretch_per_miss = 0.0075;  // In the logarithm, times the miss rate; overlapping forecasts share it.

/// Inverting Student's distribution takes microseconds, and every lead and cutoff asks for the same few values.
double remembered_student_critical(double level, std::int64_t freedom) {
  thread_local std::map<std::pair<double, std::int64_t>, double> known;
  const auto [entry, is_new] = known.try_emplace({level, freedom});
  if (is_new) entry->second = student_critical(level, static_cast<double>(freedom));
  return entry->second;
}

}  // namespace

IntervalCalibrator::IntervalCalibrator(std::int64_t lead, double level, const Calibration& calibration)
    : lead_(lead), level_(level), calibration_(calibration), errors_(std::numeric_limits<std::size_t>::max()) {
  if (calibration.short_memory > 0)
    calibration_.memory = std::min(calibration.memory, calibration.short_memory + leads_remembered * lead);
}

IntervalCalibrator::IntervalCalibrator(std::int64_t lead, double level, ErrorDistribution errors, std::int64_t stride)
    : lead_(lead),
      level_(level),
      calibration_{.stride = stride, .memory = std::numeric_limits<std::int64_t>::max()},
      keeps_signs_(true),
      errors_(std::move(errors)) {}

std::span<const Issued> IntervalCalibrator::advance(std::int64_t now) {
  now_ = now;
  for (; forgotten_ < issued_.size() && now - issued_[forgotten_].origin >= calibration_.memory; ++forgotten_) {
    if (forgotten_ < verified_ && counts(issued_[forgotten_])) errors_.drop_oldest();
  }
  const std::size_t first = verified_ = std::max(verified_, forgotten_);
  while (verified_ < issued_.size() && issued_[verified_].origin + lead_ <= now) ++verified_;
  const auto due = std::span(issued_).subspan(first, verified_ - first);
  thread_local std::vector<double> errors;
  errors.clear();
  for (const Issued& forecast : due) {
    if (counts(forecast)) errors.push_back(keeps_signs_ ? forecast.scaled_error() : std::abs(forecast.scaled_error()));
    restretch(forecast);
  }
  errors_.add(errors);
  return due;
}

bool IntervalCalibrator::counts(const Issued& forecast) const {
  return (forecast.origin - issued_.front().origin) % calibration_.stride == 0 && !std::isnan(forecast.scaled_error());
}

void IntervalCalibrator::restretch(const Issued& forecast) {
  if (std::isnan(forecast.observed) || std::isnan(forecast.lo)) return;
  const bool missed = forecast.observed < forecast.lo || forecast.observed > forecast.hi;
  const double rate = stretch_per_miss / (1 - level_) / std::sqrt(static_cast<double>(lead_));
  log_stretch_ = std::clamp(log_stretch_ + rate * ((missed ? 1 : 0) - (1 - level_)), -1.0, 1.5);
}

double IntervalCalibrator::half_width() const {
  if (errors_.size() < fewest_errors) return missing;
  const std::int64_t count = std::ssize(errors_.sorted());
  const auto slots = static_cast<double>(count + 1);
  const std::size_t rank = std::min(errors_.size(), static_cast<std::size_t>(std::ceil(slots * level_)));
  const std::int64_t independent = std::min(count, 1 + count * calibration_.stride / lead_);
  // Also takes the rank's own level to the one asked for, which few errors may not reach.
  const double widening =
      remembered_student_critical(level_, independent) / normal_critical(static_cast<double>(rank) / slots);
  return errors_.sorted()[rank - 1] * widening * recent_excess();
}

double IntervalCalibrator::recent_excess() const {
  if (calibration_.recent == 0) return 1;
  const std::int64_t earliest = now_ - lead_ + 1 - calibration_.recent;
  double squares = 0;
  double count = 0;
  for (std::size_t i = verified_; i > forgotten_ && issued_[i - 1].origin >= earliest; --i) {
    const double error = issued_[i - 1].scaled_error();
    if (std::isnan(error)) continue;
    squares += error * error;
    ++count;
  }
  const auto all = errors_.sorted();
  const double ratio = squares * static_cast<double>(all.size()) / (count * dot(all, all));
  return ratio > 1 ? std::sqrt(ratio) : 1;
}

Margins IntervalCalibrator::margins() const {
  if (errors_.size() < fewest_errors) return {};
  // Forecasts that overlap err together. A few independent errors fall short of the tails, and tell little of their
  // skew.
  const double independent = static_cast<double>(std::ssize(errors_.sorted()) * calibration_.stride) /
                             static_cast<double>(std::max(lead_, calibration_.stride));
  const double doubt = 2 / (2 + independent);
  const double down = std::max(-errors_.quantile((1 - level_) / 2), 0.0);
  const double up = std::max(errors_.quantile((1 + level_) / 2), 0.0);
  return {std::max(down, doubt * up), std::max(up, doubt * down), std::exp(log_stretch_) * (1 + doubt)};
}

}  // namespace terracast
