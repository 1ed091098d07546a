#pragma once

#include <span>
#include <vector>

#include "terracast/signal/envelope.hpp"
#include "terracast/signal/hilbert.hpp"

/// TVF-EMD's local cut-off frequency. Frequencies are in cycles per sample.
namespace terracast {

/// Reflects `margin` values about each end, without repeating the end value.
[[nodiscard]] std::vector<double> mirrored(std::span<const double> values, std::size_t margin);

/// What a signal looks like when read as two tones.
struct TwoTones {
  std::vector<double> amplitude;  ///< Of the whole signal.
  std::vector<double> cutoff;     ///< The frequency midway between the tones.
  std::vector<double> bandwidth;  ///< Relative to the mean frequency, averaged over each oscillation.
};

[[nodiscard]] TwoTones as_two_tones(std::span<const double> y, const Extrema& extrema, const Hilbert& hilbert);

/// Bridges the stretches where the cut-off jumps because a component comes and goes.
/// @param cutoff  of a signal mirrored by `margin`.
[[nodiscard]] std::vector<double> realigned(const std::vector<double>& cutoff, std::span<const std::size_t> maxima,
                                            std::size_t margin);

}  // namespace terracast
