#pragma once

#include <cstdint>

#include "terracast/core/forecaster.hpp"

namespace terracast {

/// Iterates a wavelet network (Zhang and Benveniste 1992) on one zero-mean variable without gaps.
///
/// Eight Morlet units see the last six values. Beside them, direct linear connections from up to 30 lags are set by
/// least squares. The units learn what those leave, on the first four fifths of the history; the rest validates them.
class WaveletNetwork final : public Forecaster {
 public:
  explicit WaveletNetwork(std::uint64_t seed) : seed_(seed) {}
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override;

 private:
  std::uint64_t seed_;
};

}  // namespace terracast
