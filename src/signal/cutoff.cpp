// Symbols follow Li, Li and Mo (2017). The order of operations follows the first author's program, whose results
// depend on it, and on x/0 being infinite.
#include "cutoff.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using Signal = std::vector<double>;
using Indices = std::span<const std::size_t>;

constexpr double negligible = 1e-9;

void copy_ends(Signal& values) {
  values.front() = values[1];
  values.back() = values[values.size() - 2];
}

Signal slope_of(const Signal& values) {
  Signal slope(values.size());
  for (std::size_t i = 1; i + 1 < values.size(); ++i) slope[i] = (values[i + 1] - values[i - 1]) / 2;
  copy_ends(slope);
  return slope;
}

Signal frequency_of(std::span<const double> real, const Signal& imaginary) {
  Signal turn(real.size() - 1);
  Signal along(turn.size());
  for (std::size_t i = 0; i < turn.size(); ++i) {
    turn[i] = imaginary[i + 1] * real[i] - real[i + 1] * imaginary[i];
    along[i] = real[i + 1] * real[i] + imaginary[i + 1] * imaginary[i];
  }
  atan2_in_place(turn, along);
  Signal frequency(real.size());
  for (std::size_t i = 1; i < turn.size(); ++i)
    frequency[i] = std::max(0.0, (turn[i - 1] + turn[i]) / (4 * std::numbers::pi));
  copy_ends(frequency);
  return frequency;
}

/// Replaces the values between every `stride`th edge by their mean.
Signal block_means(const Signal& values, Indices edges, std::size_t stride) {
  Signal means = values;
  for (std::size_t k = 0; k + stride < edges.size(); k += stride) {
    const std::size_t count = edges[k + stride] - edges[k] + 1;
    const double total = std::ranges::fold_left(std::span(values).subspan(edges[k], count), 0.0, std::plus{});
    std::ranges::fill(std::span(means).subspan(edges[k], count), total / static_cast<double>(count));
  }
  return means;
}

TERRACAST_VECTORIZED void split_tones(std::span<const double> y, const Signal& imaginary, Indices maxima,
                                      const Hilbert& hilbert, TwoTones& tones) {
  const std::size_t n = y.size();
  const Signal& a = tones.amplitude;
  Signal power = a;
  multiply(power, a);
  const Extrema beats = extrema_of(power);
  if (beats.minima.size() < 2 || beats.maxima.size() < 2) return;

  Signal weighted = frequency_of(y, imaginary);
  multiply(weighted, power);
  Signal a1 = pchip(a, beats.maxima, n);
  Signal a2 = pchip(a, beats.minima, n);
  const Signal eta_upper = pchip(weighted, beats.maxima, n);
  const Signal eta_lower = pchip(weighted, beats.minima, n);
  Signal beat(n);
  for (std::size_t i = 0; i < n; ++i) {
    std::tie(a1[i], a2[i]) = std::pair((a1[i] + a2[i]) / 2, (a1[i] - a2[i]) / 2);
    tones.cutoff[i] = (eta_upper[i] - eta_lower[i]) / (4 * a1[i] * a2[i]);
    const double q = (power[i] - a1[i] * a1[i] - a2[i] * a2[i]) / (2 * a1[i] * a2[i]);
    beat[i] = std::abs(q) <= 1.2 ? q : std::copysign(1.0, q);
  }
  if (const Extrema weaker = extrema_of(a2); weaker.maxima.size() > 3)
    tones.cutoff = pchip(tones.cutoff, weaker.maxima, n);

  const Signal delta = frequency_of(beat, hilbert(beat));
  const Signal slope1 = slope_of(a1);
  const Signal slope2 = slope_of(a2);
  const Signal local = block_means(a, maxima, 1);
  const double largest = std::abs(std::ranges::max(y, {}, [](double value) { return std::abs(value); }));
  for (std::size_t i = 0; i < n; ++i) {
    tones.cutoff[i] = std::min(std::max(0.0, tones.cutoff[i]), 0.5);
    const double e = a1[i] * a1[i] + a2[i] * a2[i];
    const double mean_frequency = (eta_upper[i] + eta_lower[i]) / (2 * e);
    const double spread = a1[i] * a2[i] * delta[i] / e;
    const double ratio =
        std::sqrt((slope1[i] * slope1[i] + slope2[i] * slope2[i]) / e + spread * spread) / std::abs(mean_frequency);
    const bool is_one_tone = a2[i] / a1[i] < 0.005 || mean_frequency < 1e-7 || local[i] / largest < 0.05;
    tones.bandwidth[i] = is_one_tone ? 0 : std::min(1.0, ratio);
  }
}

bool is_uneven(const Signal& c, std::size_t from, std::size_t to) {
  const auto [least, most] = std::ranges::minmax(std::span(c).subspan(from, to - from + 1));
  return (most - least) / least > 0.25;
}

void clear(Signal& c, std::size_t from, std::size_t to) {
  std::ranges::fill(std::span(c).subspan(from, to - from + 1), 0);
}

/// Zeroes the cut-off around its jumps, and returns where they are.
std::vector<std::size_t> clear_jumps(const Signal& original, Indices maxima, Signal& c) {
  for (std::size_t i = 0; i + 2 < maxima.size(); ++i) {
    if (is_uneven(original, maxima[i], maxima[i + 2])) clear(c, maxima[i], maxima[i + 2]);
  }
  std::vector<std::size_t> marks;
  Signal jumps;
  for (std::size_t i = 0; i + 1 < maxima.size(); ++i) {
    if (!is_uneven(c, maxima[i], maxima[i + 1])) continue;
    marks.push_back(maxima[i]);
    jumps.push_back(c[maxima[i + 1]] - c[maxima[i]]);
  }
  for (std::size_t i = 1; i + 1 < marks.size(); ++i) {
    if (jumps[i] > 0) clear(c, marks[i - 1], marks[i]);
    if (jumps[i] < 0) clear(c, marks[i], marks[i + 1]);
  }
  return marks;
}

Signal without_negligible(Signal values) {
  std::ranges::replace_if(values, [](double value) { return value < negligible; }, 0.0);
  return values;
}

/// Interpolates over the zeros; empty if fewer than two values remain.
Signal bridged(const Signal& values, std::size_t count) {
  std::vector<std::size_t> kept;
  kept.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) kept.push_back(i);
  }
  return kept.size() < 2 ? Signal{} : pchip(values, kept, count);
}

}  // namespace

Signal mirrored(std::span<const double> values, std::size_t margin) {
  Signal result(values.size() + 2 * margin);
  std::ranges::reverse_copy(values.subspan(1, margin), result.begin());
  std::ranges::copy(values, std::span(result).subspan(margin).begin());
  std::ranges::reverse_copy(values.subspan(values.size() - 1 - margin, margin), std::span(result).last(margin).begin());
  return result;
}

TwoTones as_two_tones(std::span<const double> y, const Extrema& extrema, const Hilbert& hilbert) {
  const Signal imaginary = hilbert(y);
  TwoTones tones{Signal(y.size()), Signal(y.size()), Signal(y.size())};
  for (std::size_t i = 0; i < y.size(); ++i) tones.amplitude[i] = std::sqrt(y[i] * y[i] + imaginary[i] * imaginary[i]);
  copy_ends(tones.amplitude);
  split_tones(y, imaginary, extrema.maxima, hilbert, tones);
  tones.bandwidth = block_means(tones.bandwidth, extrema.all, 2);
  return tones;
}

Signal realigned(const Signal& cutoff, Indices maxima, std::size_t margin) {
  const std::size_t length = cutoff.size() - 2 * margin;
  Signal c = cutoff;
  const std::vector<std::size_t> marks = clear_jumps(cutoff, maxima, c);

  // The core is mirrored by the full margin, which displaces it by a tenth. That looks like a slip in the original.
  const std::size_t core_first = margin + (length + 5) / 10;
  const std::size_t core_size = margin + (9 * length + 5) / 10 - 1 - core_first;
  Signal g = without_negligible(mirrored(std::span(c).subspan(core_first, core_size), margin));
  const auto is_live = [](double value) { return value > negligible; };
  const bool any_live = std::ranges::any_of(g, is_live);
  g.front() = any_live ? *std::ranges::find_if(c, is_live) : c.front();
  g.back() = any_live ? *std::ranges::find_if(c | std::views::reverse, is_live) : c.back();
  Signal result = bridged(g, cutoff.size());
  if (result.empty()) return cutoff;

  const bool core_jumps =
      std::ranges::any_of(marks, [&](std::size_t mark) { return mark >= core_first && mark < core_first + core_size; });
  if (!core_jumps || std::ranges::none_of(std::span(g).subspan(core_first, core_size), is_live)) {
    Signal plain = without_negligible(cutoff);
    plain.front() = result.front();
    plain.back() = result.back();
    result = bridged(plain, cutoff.size());
    if (result.empty()) return cutoff;
  }
  for (double& value : result) value = std::clamp(value, 0.0, 0.45);
  return result;
}

}  // namespace terracast
