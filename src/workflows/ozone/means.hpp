#pragma once

#include <cmath>
#include <span>

#include "terracast/core/matrix.hpp"

namespace terracast::ozone {

/// Sums up the values that are not missing. With none, each summary is missing.
class Tally {
 public:
  Tally() = default;
  explicit Tally(std::span<const double> values) {
    for (const double value : values) add(value);
  }
  void add(double value) {
    if (std::isnan(value)) return;
    ++count_;
    sum_ += value;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
  }
  [[nodiscard]] double sum() const { return count_ > 0 ? sum_ : missing; }
  [[nodiscard]] double mean() const { return sum() / count_; }
  [[nodiscard]] double least() const { return count_ > 0 ? least_ : missing; }
  [[nodiscard]] double most() const { return count_ > 0 ? most_ : missing; }

 private:
  double count_ = 0;
  double sum_ = 0;
  double least_ = HUGE_VAL;
  double most_ = -HUGE_VAL;
};

[[nodiscard]] inline double first_present(double value, double otherwise) {
  return std::isnan(value) ? otherwise : value;
}

[[nodiscard]] inline double root(double ozone) { return std::sqrt(std::max(ozone, 0.0)); }

}  // namespace terracast::ozone
