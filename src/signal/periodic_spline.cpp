#include "periodic_spline.hpp"

#include <algorithm>
#include <array>

#include "terracast/core/lanes.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/signal/tvfemd.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_order = TvfemdOptions::highest_order;

/// A position, and the knot interval whose polynomial applies there.
struct Place {
  double x;
  std::size_t interval;
};

using PerOrder = std::array<Lanes, most_order>;

/// One step of the Cox-de Boor recurrence, up to degree j. Dividing is its slow part, so two terms share a division.
[[gnu::always_inline]] inline void raise_degree(PerOrder& values, const PerOrder& left, const PerOrder& right,
                                                std::size_t j) {
  Lanes carried{};
  for (std::size_t r = 0; r < j; r += 2) {
    const std::size_t next = std::min(r + 1, j - 1);
    const Lanes width = right[r + 1] + left[j - r];
    const Lanes next_width = right[next + 1] + left[j - next];
    const Lanes inverse = 1 / (width * next_width);
    const Lanes share = values[r] * next_width * inverse;
    const Lanes next_share = values[next] * width * inverse;
    values[r] = carried + right[r + 1] * share;
    carried = left[j - r] * share;
    if (next == r) break;
    values[next] = carried + right[next + 1] * next_share;
    carried = left[j - next] * next_share;
  }
  values[j] = carried;
}

/// The `order` B-splines of each place's interval, one column per place, eight places at once.
/// Interval i runs from t[i + order - 1] to t[i + order].
TERRACAST_VECTORIZED Matrix basis_at(std::span<const Place> places, std::span<const double> t, std::size_t order) {
  Matrix basis(order, places.size());
  PerOrder left{};
  PerOrder right{};
  PerOrder values{};
  for (std::size_t first = 0; first < places.size(); first += lanes) {
    const std::size_t used = std::min(lanes, places.size() - first);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const auto [x, interval] = places[first + std::min(lane, used - 1)];
      for (std::size_t j = 1; j < order; ++j) {
        left[j][lane] = x - t[interval + order - j];
        right[j][lane] = t[interval + order - 1 + j] - x;
      }
    }
    values[0] = Lanes{} + 1;
    for (std::size_t j = 1; j < order; ++j) raise_degree(values, left, right, j);
    for (std::size_t lane = 0; lane < used; ++lane) {
      for (std::size_t r = 0; r < order; ++r) basis(r, first + lane) = values[r][lane];
    }
  }
  return basis;
}

/// band(d, j) += weight b(j) b(j + d), for the B-splines b of each place.
TERRACAST_VECTORIZED void add_products(Matrix& band, const Matrix& basis, std::span<const Place> places,
                                       std::span<const double> weights) {
  const std::size_t order = basis.rows();
  std::array<double, 2 * most_order + lanes> padded{};
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::ranges::copy(basis.col(i), padded.begin());
    for (std::size_t r = 0; r < order; ++r) {
      double* column = &band(0, places[i].interval + r);
      const double factor = weights[i] * padded[r];
      for (std::size_t d = 0; d < order - r; d += lanes) {
#pragma omp simd
        for (std::size_t lane = 0; lane < lanes; ++lane) column[d + lane] += factor * padded[r + d + lane];
      }
    }
  }
}

class Spline {
 public:
  Spline(std::span<const std::size_t> knots, std::size_t order)
      : knots_(knots), order_(order), intervals_(knots.size() - 1) {
    const std::size_t period = knots.back() - knots.front();
    const std::size_t laps = order / intervals_ + 1;
    for (std::size_t j = laps * intervals_ - (order - 1); j < (laps + 1) * intervals_ + order; ++j) {
      const std::size_t lap = j / intervals_;
      t_.push_back(static_cast<double>(knots[j % intervals_] + lap * period) - static_cast<double>(laps * period));
    }
    places_.reserve(period);
    for (std::size_t i = 0; i < intervals_; ++i) {
      for (std::size_t x = knots[i]; x < knots[i + 1]; ++x) places_.push_back({static_cast<double>(x), i});
    }
    basis_ = basis_at(places_, t_, order);
  }

  void fit(std::span<const double> y) {
    const std::size_t period = places_.size();
    std::vector<double> totals(period);
    std::vector<double> counts(period);
    for (std::size_t i = 0, at = (period - knots_.front() % period) % period; i < y.size(); ++i) {
      totals[at] += y[i];
      ++counts[at];
      at = at + 1 == period ? 0 : at + 1;
    }
    const std::vector<std::size_t> unknown = unknowns();
    const Matrix factor = normal_factor(counts, unknown);
    coefficients_.assign(unknown.size(), 0);
    // The second pass fits what the first left, and so restores the digits that the normal equations lose.
    for (int pass = 0; pass < 2; ++pass) {
      std::vector<double> projections(unknown.size());
      for (std::size_t i = 0; i < period; ++i) {
        const double residual = totals[i] - (pass == 0 ? 0 : counts[i] * value(basis_.col(i), places_[i]));
        add_scaled(std::span(projections).subspan(places_[i].interval, order_), basis_.col(i), residual);
      }
      std::vector<double> step(intervals_);
      for (std::size_t j = 0; j < unknown.size(); ++j) step[unknown[j]] += projections[j];
      solve_banded(factor, step);
      for (std::size_t j = 0; j < unknown.size(); ++j) coefficients_[j] += step[unknown[j]];
    }
  }

  [[nodiscard]] double at(std::size_t x) const {
    if (x >= knots_.front() && x < knots_.back())
      return value(basis_.col(x - knots_.front()), places_[x - knots_.front()]);
    const std::array outside{Place{static_cast<double>(x), x < knots_.front() ? 0 : intervals_ - 1}};
    return value(basis_at(outside, t_, order_).col(0), outside[0]);
  }

 private:
  [[nodiscard]] double value(std::span<const double> basis, Place place) const {
    return dot(basis, std::span(coefficients_).subspan(place.interval, order_));
  }

  /// The unknown that each B-spline takes. Numbering them from both ends in turn makes the cyclic system banded.
  [[nodiscard]] std::vector<std::size_t> unknowns() const {
    std::vector<std::size_t> unknown(intervals_ + order_ - 1);
    for (std::size_t j = 0; j < unknown.size(); ++j) {
      const std::size_t wrapped = j % intervals_;
      unknown[j] = std::min(2 * wrapped, 2 * (intervals_ - wrapped) - 1);
    }
    return unknown;
  }

  /// The lower band of the normal equations, from the products of the B-splines.
  [[nodiscard]] Matrix normal_band(const Matrix& products, std::span<const std::size_t> unknown) const {
    Matrix band(std::min(2 * order_, intervals_), intervals_);
    for (std::size_t j = 0; j < unknown.size(); ++j) {
      for (std::size_t d = 0; d < order_ && j + d < unknown.size(); ++d) {
        const auto [low, high] = std::minmax(unknown[j], unknown[j + d]);
        band(high - low, low) += (d > 0 && low == high ? 2 : 1) * products(d, j);
      }
    }
    return band;
  }

  [[nodiscard]] Matrix normal_factor(std::span<const double> counts, std::span<const std::size_t> unknown) const {
    Matrix products((order_ + lanes - 1) / lanes * lanes, unknown.size());
    add_products(products, basis_, places_, counts);
    // Knots nearly as dense as the samples leave some directions undetermined; a trace of ridge settles them.
    for (double ridge = 1e-15;; ridge *= 100) {
      Matrix band = normal_band(products, unknown);
      for (std::size_t j = 0; j < intervals_; ++j) band(0, j) += ridge * (band(0, j) + 1e-3);
      if (auto factor = banded_cholesky(std::move(band))) return std::move(*factor);
    }
  }

  std::span<const std::size_t> knots_;
  std::size_t order_;
  std::size_t intervals_;
  std::vector<double> t_;
  std::vector<Place> places_;
  Matrix basis_;
  std::vector<double> coefficients_;
};

}  // namespace

std::vector<double> periodic_spline_fit(std::span<const double> y, std::span<const std::size_t> knots,
                                        std::size_t order, std::size_t first, std::size_t count) {
  Spline spline(knots, order);
  spline.fit(y);
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = spline.at(first + i);
  return values;
}

}  // namespace terracast
