#include "terracast/signal/tvfemd.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cutoff.hpp"
#include "periodic_spline.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/heap.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using Signal = std::vector<double>;

constexpr int most_passes = 5;
constexpr std::size_t orders_in_reach = 16;  // The knots over which a pull falls below rounding, per order.

double magnitude(double value) { return std::abs(value); }

class Sifter {
 public:
  Sifter(std::size_t length, const TvfemdOptions& options)
      : length_(length), margin_((length + 1) / 2), options_(options), hilbert_(length + 2 * margin_) {}

  /// Takes local means out of `h` until it is narrow-band.
  [[nodiscard]] Signal sift(Signal h, bool is_first) const {
    for (int pass = 1; pass <= most_passes; ++pass) {
      const Signal y = mirrored(h, margin_);
      const Extrema extrema = extrema_of(y);
      const TwoTones tones = as_two_tones(y, extrema, hilbert_);
      if (is_narrow(middle(tones.bandwidth), pass, is_first)) break;
      const std::vector<std::size_t> knots = knots_for(tones, extrema);
      if (knots.size() < 3) break;
      const Signal mean = local_mean(y, knots);
      Signal rest = h;
      add_scaled(rest, mean, -1);
      if (is_settled(rest, mean, std::ranges::max(middle(tones.amplitude)))) break;
      h = std::move(rest);
    }
    return h;
  }

 private:
  [[nodiscard]] std::span<const double> middle(std::span<const double> values) const {
    return values.subspan(margin_, length_);
  }
  /// That many hundredths of the length, rounded.
  [[nodiscard]] std::size_t part(std::size_t percent) const { return (percent * length_ + 50) / 100; }

  [[nodiscard]] bool is_narrow(std::span<const double> bandwidth, int pass, bool is_first) const {
    const auto inner = bandwidth.first(part(95)).subspan(part(5) - 1);
    const double mean = sum(inner) / static_cast<double>(inner.size());
    if ((pass > 1 || !is_first) && mean < options_.bandwidth * (1 + pass / 4.0)) return true;
    const auto wide = std::ranges::count_if(inner, [&](double value) { return value > options_.bandwidth; });
    return 5 * static_cast<std::size_t>(wide) < length_;
  }

  /// The extrema of a cosine that runs at the cut-off frequency.
  [[nodiscard]] std::vector<std::size_t> knots_for(const TwoTones& tones, const Extrema& extrema) const {
    Signal cutoff = tones.cutoff;
    for (std::size_t i = 0; i < cutoff.size(); ++i) {
      if (tones.bandwidth[i] < options_.bandwidth || cutoff[i] <= 0) cutoff[i] = 1e-12;
    }
    for (int round = 0; round < 2; ++round)
      cutoff = mirrored(middle(realigned(cutoff, extrema.maxima, margin_)), margin_);
    Signal wave(cutoff.size());
    for (std::size_t i = 1; i < wave.size(); ++i) wave[i] = wave[i - 1] + 2 * std::numbers::pi * cutoff[i - 1];
    cos_in_place(wave);
    return extrema_of(wave).all;
  }

  /// In the middle. A sample's pull on the spline dies away from knot to knot, so most of a long margin is left out.
  [[nodiscard]] Signal local_mean(std::span<const double> y, std::span<const std::size_t> knots) const {
    const auto order = static_cast<std::size_t>(options_.order);
    const auto reach = static_cast<std::ptrdiff_t>(orders_in_reach * order);
    const std::ptrdiff_t first = std::ranges::lower_bound(knots, margin_) - knots.begin() - reach;
    const std::ptrdiff_t last = std::ranges::lower_bound(knots, margin_ + length_) - knots.begin() + reach;
    if (first < 0 || last >= std::ssize(knots)) return periodic_spline_fit(y, knots, order, margin_, length_);
    std::vector<std::size_t> near(knots.begin() + first, knots.begin() + last + 1);
    const std::size_t start = near.front();
    for (std::size_t& knot : near) knot -= start;
    return periodic_spline_fit(y.subspan(start, near.back()), near, order, margin_ - start, length_);
  }

  [[nodiscard]] bool is_settled(std::span<const double> rest, std::span<const double> mean, double amplitude) const {
    const auto inner_peak = [&](std::span<const double> values) {
      return std::abs(std::ranges::max(values.first(length_ - part(10)).subspan(part(10) - 1)));
    };
    return !std::isfinite(sum(mean)) ||
           std::abs(std::ranges::max(rest, {}, magnitude) / std::ranges::min(mean, {}, magnitude)) < 1e-3 ||
           inner_peak(mean) / amplitude < 0.035 || inner_peak(rest) / amplitude < 0.01;
  }

  std::size_t length_;
  std::size_t margin_;
  TvfemdOptions options_;
  Hilbert hilbert_;
};

}  // namespace

Matrix tvfemd(std::span<const double> signal, const TvfemdOptions& options) {
  if (signal.size() < TvfemdOptions::fewest_samples || !std::isfinite(sum(signal))) {
    throw InputError("TVF-EMD needs at least {} finite values without gaps", TvfemdOptions::fewest_samples);
  }
  if (!std::isgreater(options.bandwidth, 0) || options.order < 2 || options.order > TvfemdOptions::highest_order ||
      options.most_components < 1) {
    throw InputError("TVF-EMD needs a positive bandwidth, an order from 2 to {} and at least one component",
                     TvfemdOptions::highest_order);
  }
  keep_freed_memory();
  const Sifter sifter(signal.size(), options);
  Signal rest(std::from_range, signal);
  std::vector<Signal> found;
  const auto has_room = [&] { return std::ssize(found) + 1 < options.most_components; };
  while (has_room() && extrema_of(rest).all.size() >= 4) {
    add_scaled(rest, found.emplace_back(sifter.sift(rest, found.empty())), -1);
  }
  if (found.empty() || !has_room() || std::ranges::any_of(rest, [](double value) { return value != 0; }))
    found.push_back(rest);

  Matrix components(signal.size(), found.size());
  for (std::size_t c = 0; c < found.size(); ++c) components.place(MatrixView(found[c]), 0, c);
  return components;
}

}  // namespace terracast
