#include <algorithm>
#include <array>
#include <cmath>

#include "methods_impl.hpp"
#include "residuals.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast::ztd {
namespace {

constexpr std::size_t level_days = 30;
constexpr std::size_t cycle_days = 20;
constexpr std::array<std::size_t, 6> lag_hours{0, 1, 2, 3, 6, 12};
constexpr std::size_t shared_inputs =
    lag_hours.size() + 3;  // The last input, the cycle at the target, depends on the lead.
constexpr std::size_t most_rows_per_station = 20'000;
// Pulls a fit on few rows towards an anomaly that decays over a day and a half: about two days of one station's
// evidence.
constexpr double penalty = 5000;  // mm^2
constexpr double prior_memory_days = 1.5;

/// The inputs of one station, each from the readings up to its own step.
class Features {
 public:
  Features(std::span<const double> readings, Duration step)
      : readings_(readings),
        step_(step),
        day_(static_cast<std::size_t>(one_day / step)),
        sums_(readings.size() + 1),
        counts_(sums_) {
    for (std::size_t t = 0; t < readings.size(); ++t) {
      const bool present = !std::isnan(readings[t]);
      sums_[t + 1] = sums_[t] + (present ? readings[t] : 0);
      counts_[t + 1] = counts_[t] + (present ? 1 : 0);
    }
  }

  [[nodiscard]] double level(std::size_t t) const { return trailing_mean(t, level_days * day_); }

  /// The mean departure from the trailing day's mean at this time of day; 0 with fewer than three.
  [[nodiscard]] double cycle(std::size_t t) const {
    double total = 0;
    double count = 0;
    for (std::size_t back = 0; back < cycle_days * day_ && back <= t; back += day_) {
      if (std::isnan(readings_[t - back])) continue;
      total += readings_[t - back] - trailing_mean(t - back, day_);
      ++count;
    }
    return count < 3 ? 0 : total / count;
  }

  /// A missing lag takes the value of the later one. All are NaN if there is no recent reading.
  [[nodiscard]] std::array<double, shared_inputs> at(std::size_t t) const {
    std::array<double, shared_inputs> x{};
    const double usual = level(t);
    for (std::size_t i = 0; i < lag_hours.size(); ++i) {
      const std::size_t lag = std::max(i, lag_hours[i] * day_ / 24);
      x[i] = lag > t ? missing : recent_value(readings_.first(t + 1 - lag), step_) - usual;
      if (i > 0 && (std::isnan(x[i]) || std::isnan(x[0]))) x[i] = x[i - 1];
    }
    x[lag_hours.size()] = trailing_mean(t, day_) - usual;
    x[lag_hours.size() + 1] = usual;
    x[lag_hours.size() + 2] = cycle(t);
    return x;
  }

 private:
  [[nodiscard]] double trailing_mean(std::size_t t, std::size_t length) const {
    const std::size_t first = t + 1 - std::min(t + 1, length);
    return (sums_[t + 1] - sums_[first]) / (counts_[t + 1] - counts_[first]);
  }

  std::span<const double> readings_;
  Duration step_;
  std::size_t day_;  ///< In steps.
  std::vector<double> sums_;
  std::vector<double> counts_;
};

class OwnHistoryModel final : public Model {
 public:
  explicit OwnHistoryModel(Matrix weights) : weights_(std::move(weights)) {}

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    const std::size_t day = weights_.cols();
    const SeriesView recent = history.last(level_days * day);
    const std::size_t now = recent.size() - 1;
    Matrix result(steps, recent.values.cols(), missing);
    for (std::size_t s = 0; s < result.cols(); ++s) {
      if (std::isnan(recent_value(recent.values.col(s), recent.step))) continue;
      const Features features(recent.values.col(s), recent.step);
      const auto x = features.at(now);
      for (std::size_t lead = 1; lead <= std::min(steps, day); ++lead) {
        const auto w = weights_.col(lead - 1);
        result(lead - 1, s) =
            features.level(now) + dot(x, w) + (now + lead < day ? 0 : w.back() * features.cycle(now + lead - day));
      }
    }
    return result;
  }

 private:
  Matrix weights_;  ///< One column for each lead up to a day.
};

/// Adds one station's rows to each lead's cross products of [inputs, target].
void accumulate(std::span<const double> readings, Duration step, std::vector<Matrix>& grams) {
  const std::size_t day = grams.size();
  const Features features(readings, step);
  std::vector<double> cycles(readings.size());
  for (std::size_t t = 0; t < readings.size(); ++t) cycles[t] = features.cycle(t);
  std::vector<std::size_t> origins;
  std::vector<std::array<double, shared_inputs>> inputs;
  for (std::size_t t = day; t < readings.size(); t += (readings.size() / most_rows_per_station) | 1U) {
    if (std::isnan(readings[t])) continue;
    origins.push_back(t);
    inputs.push_back(features.at(t));
  }
  Matrix rows(origins.size(), shared_inputs + 2);
  for (std::size_t lead = 1; lead <= day; ++lead) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < origins.size(); ++i) {
      const std::size_t target = origins[i] + lead;
      if (target >= readings.size() || std::isnan(readings[target])) continue;
      for (std::size_t c = 0; c < shared_inputs; ++c) rows(count, c) = inputs[i][c];
      rows(count, shared_inputs) = cycles[target - day];
      rows(count++, shared_inputs + 1) = readings[target] - inputs[i][lag_hours.size() + 1];
    }
    if (count > 0) add_gram(grams[lead - 1], rows.view().row_range(0, count));
  }
}

class OwnHistory final : public Forecaster {
 public:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    constexpr std::size_t size = shared_inputs + 1;
    std::vector grams(static_cast<std::size_t>(one_day / history.step), Matrix(size + 1, size + 1));
    for (std::size_t s = 0; s < history.values.cols(); ++s) accumulate(history.values.col(s), history.step, grams);
    Matrix weights(size, grams.size());
    for (std::size_t row = 0; row < grams.size(); ++row) {
      const MatrixView sums = grams[row].view().row_range(0, size);
      Matrix normal(sums.col_range(0, size));
      Matrix right_side(sums.col_range(size, 1));
      for (std::size_t i = 0; i < size; ++i) normal(i, i) += penalty;
      right_side(0, 0) +=
          penalty * std::exp(-static_cast<double>(row + 1) / static_cast<double>(grams.size()) / prior_memory_days);
      weights.place(solve_factored(cholesky(std::move(normal)).value_or(Matrix(size, size)), std::move(right_side)), 0,
                    row);
    }
    return std::make_unique<OwnHistoryModel>(std::move(weights));
  }
};

}  // namespace

std::unique_ptr<Forecaster> own_history() { return std::make_unique<OwnHistory>(); }

}  // namespace terracast::ztd
