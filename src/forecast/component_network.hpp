#pragma once

#include <algorithm>
#include <cmath>

#include "terracast/learn/stored.hpp"

namespace terracast {

/// Predicts how one component will have changed at each lead, from its last values.
struct ComponentNetwork {
  static constexpr std::size_t most_lags = 20;

  std::size_t lags = 0;  ///< 0 for a constant component.
  double least = 0;
  double range = 1;
  FastNetwork network;
  bool is_relative = false;  ///< Its inputs count from the last value, so it cannot learn a pull to the training level.

  void store(Archive& archive) {
    archive("lags", lags);
    if (lags == 0) return;
    archive("least", least)("range", range)("is_relative", is_relative)("network", network);
    archive.require(lags <= most_lags && network.hidden.rows() == lags + 1);
  }

  [[nodiscard]] Matrix inputs(std::span<const Matrix* const> tails, std::size_t component) const {
    Matrix scaled(tails.size(), lags);
    for (std::size_t i = 0; i < tails.size(); ++i) {
      const auto last = tails[i]->col(component).last(lags);
      for (std::size_t j = 0; j < lags; ++j) scaled(i, j) = (last[j] - (is_relative ? last.back() : least)) / range;
    }
    return scaled;
  }

  /// A network is only to be trusted on inputs like those it learnt from. So a trend that has left its training range
  /// is moved back into it, and a swing that is larger is shrunk. Returns the factor that undoes the shrinking.
  [[nodiscard]] double bring_into_range(Matrix& scaled, std::size_t row, bool is_trend) const {
    const double last = scaled(row, lags - 1);
    const double centre = is_trend ? last : std::clamp(-least / range, 0.05, 0.95);
    const double target = is_trend ? std::clamp(last, 0.0, 1.0) : centre;
    double excess = 1;
    for (std::size_t j = 0; j < lags; ++j) {
      const double swing = scaled(row, j) - centre;
      excess = std::max(excess, is_trend ? std::abs(swing) : swing / (swing > 0 ? 1 - centre : -centre));
    }
    for (std::size_t j = 0; j < lags; ++j) scaled(row, j) = target + (scaled(row, j) - centre) / excess;
    return excess;
  }
};

}  // namespace terracast
