#include "terracast/signal/envelope.hpp"

#include <cmath>

#include "terracast/core/vectorized.hpp"
#include "terracast/signal/hilbert.hpp"

namespace terracast {
namespace {

struct Chord {
  double width;
  double slope;
};

double inner_slope(Chord before, Chord after) {
  if (before.slope * after.slope <= 0) return 0;
  const double w1 = 2 * after.width + before.width;
  const double w2 = after.width + 2 * before.width;
  return (w1 + w2) * before.slope * after.slope / (w1 * after.slope + w2 * before.slope);
}

double end_slope(Chord end, Chord next) {
  const double slope = ((2 * end.width + next.width) * end.slope - end.width * next.slope) / (end.width + next.width);
  if (slope * end.slope <= 0) return 0;
  return end.slope * next.slope <= 0 && std::abs(slope) > 3 * std::abs(end.slope) ? 3 * end.slope : slope;
}

}  // namespace

Extrema extrema_of(std::span<const double> signal) {
  Extrema found;
  std::size_t arrival = 0;  // Where the last change ended; 0 before any.
  bool rising = false;
  for (std::size_t i = 1; i < signal.size(); ++i) {
    if (signal[i] == signal[i - 1]) continue;
    const bool rises = signal[i] > signal[i - 1];
    if (arrival > 0 && rises != rising) {
      found.all.push_back((arrival + i) / 2);
      (rising ? found.maxima : found.minima).push_back(found.all.back());
    }
    arrival = i;
    rising = rises;
  }
  return found;
}

std::vector<double> pchip(std::span<const double> values, std::span<const std::size_t> indices, std::size_t count) {
  const std::size_t pieces = indices.size() - 1;
  std::vector<Chord> chords(pieces);
  for (std::size_t k = 0; k < pieces; ++k) {
    const auto width = static_cast<double>(indices[k + 1] - indices[k]);
    chords[k] = {width, (values[indices[k + 1]] - values[indices[k]]) / width};
  }
  std::vector<double> slopes(pieces + 1, chords[0].slope);
  if (pieces > 1) {
    slopes.front() = end_slope(chords[0], chords[1]);
    for (std::size_t k = 1; k < pieces; ++k) slopes[k] = inner_slope(chords[k - 1], chords[k]);
    slopes.back() = end_slope(chords[pieces - 1], chords[pieces - 2]);
  }

  std::vector<double> curve(count);
  std::size_t i = 0;
  for (std::size_t k = 0; k < pieces; ++k) {
    const double per_width = 1 / chords[k].width;
    const double bend = (slopes[k] + slopes[k + 1] - 2 * chords[k].slope) * per_width;
    const double cubic = bend * per_width;
    const double square = (chords[k].slope - slopes[k]) * per_width - bend;
    const std::size_t end = k + 1 == pieces ? count : std::min(count, indices[k + 1]);
    const double start = values[indices[k]];
    const double slope = slopes[k];
    for (double x = static_cast<double>(i) - static_cast<double>(indices[k]); i < end;
         ++i, ++x) {  // NOLINT(*-flp30-c, *FloatLoopCounter): whole numbers
      curve[i] = start + x * (slope + x * (square + x * cubic));
    }
  }
  return curve;
}

double envelope_entropy(MatrixView components) {
  const Hilbert hilbert(components.rows());
  double total = 0;
  for (std::size_t c = 0; c < components.cols(); ++c) {
    std::vector<double> envelope = hilbert(components.col(c));
    for (std::size_t i = 0; i < envelope.size(); ++i) {
      envelope[i] = std::sqrt(envelope[i] * envelope[i] + components(i, c) * components(i, c)) + 1e-300;
    }
    scale(envelope, 1 / sum(envelope));
    for (const double share : envelope) total -= share * std::log(share);
  }
  return total / static_cast<double>(components.cols());
}

}  // namespace terracast
