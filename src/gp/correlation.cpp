#include "terracast/gp/correlation.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

/// exp(-x) for x >= 0, to 14 digits. Unlike a library call, it can overlap with the roots around it.
[[gnu::always_inline]] inline double falloff(double x) {
  // exp(-200) is as good as zero, and keeps later products clear of the slow subnormal numbers. Positive numbers are
  // ordered as their bits are, which compare without a branch.
  const auto capped =
      std::bit_cast<double>(std::min(std::bit_cast<std::uint64_t>(x), std::bit_cast<std::uint64_t>(200.0)));
  constexpr double rounder = 0x1.8p52;  // Adding it leaves the nearest integer in the last bits.
  const double twos = rounder - capped * std::numbers::log2e;
  const double f = (rounder - twos) * std::numbers::ln2 - capped;
  // Taylor's series of exp(f), in Estrin's order.
  const double f2 = f * f;
  const double low = (1 + f) + f2 * (1.0 / 2 + f * (1.0 / 6));
  const double middle = (1.0 / 24 + f * (1.0 / 120)) + f2 * (1.0 / 720 + f * (1.0 / 5040));
  const double high = (1.0 / 40320 + f * (1.0 / 362880)) + f2 * (1.0 / 3628800 + f * (1.0 / 39916800));
  const double series = low + f2 * f2 * (middle + f2 * f2 * high);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(series) + (std::bit_cast<std::uint64_t>(twos) << 52U));
}

// Each shape in two steps: from r^2 to its exponent, then to k and the decay. The loops below take the first step well
// ahead of the second, so that the slow root and the series run side by side.

struct Gaussian {
  static double exponent(double square) { return square; }
  [[gnu::always_inline]] static double k(double x) { return falloff(x); }
  [[gnu::always_inline]] static double decay(double x) { return 2 * falloff(x); }
};

struct Matern32 {
  static double exponent(double square) { return std::sqrt(square); }
  [[gnu::always_inline]] static double k(double r) { return (1 + r) * falloff(r); }
  [[gnu::always_inline]] static double decay(double r) { return falloff(r); }
};

struct Exponential {
  static double exponent(double square) { return std::sqrt(square); }
  [[gnu::always_inline]] static double k(double r) { return falloff(r); }
  /// At r = 0 it only ever multiplies a zero offset, so any finite value will do.
  [[gnu::always_inline]] static double decay(double r) { return falloff(r) * r / (r * r + 1e-24); }
};

void with_form(Shape shape, const auto& use) {
  switch (shape) {
    case Shape::gaussian:
      return use(Gaussian{});
    case Shape::matern32:
      return use(Matern32{});
    case Shape::exponential:
      return use(Exponential{});
  }
}

/// M x for each row x.
Matrix mapped(MatrixView points, const Matrix& map) {
  Matrix result(points.rows(), map.rows());
  for (std::size_t r = 0; r < map.rows(); ++r) {
    for (std::size_t c = 0; c < map.cols(); ++c) {
      if (map(r, c) != 0) add_scaled(result.col(r), points.col(c), map(r, c));
    }
  }
  return result;
}

/// Along `Count` coordinates from `first` on.
template <std::size_t Count>
TERRACAST_VECTORIZED void add_squared_distances(const Matrix& sites, const Matrix& points, std::size_t first,
                                                Matrix& squares) {
  const MatrixView own = sites.view().col_range(first, Count);
  for (std::size_t p = 0; p < points.rows(); ++p) {
    const auto out = squares.col(p);
    std::array<double, Count> point{};
    for (std::size_t c = 0; c < Count; ++c) point[c] = points(p, first + c);
#pragma omp simd
    for (std::size_t s = 0; s < out.size(); ++s) {
      double total = out[s];
      for (std::size_t c = 0; c < Count; ++c) total += (own(s, c) - point[c]) * (own(s, c) - point[c]);
      out[s] = total;
    }
  }
}

void add_squared_distances(const Matrix& sites, const Matrix& points, Matrix& squares) {
  std::size_t c = 0;
  for (; c + 4 <= sites.cols(); c += 4) add_squared_distances<4>(sites, points, c, squares);
  for (; c < sites.cols(); ++c) add_squared_distances<1>(sites, points, c, squares);
}

/// Turns squared distances into correlations. `decay` is filled unless it is empty.
template <class Form>
TERRACAST_VECTORIZED void apply(std::span<double> k, std::span<double> decay) {
  constexpr std::size_t lead = 128;
  const std::size_t tail = k.size() - std::min(lead, k.size());
  for (double& square : k.first(k.size() - tail)) square = Form::exponent(square);
#pragma omp simd safelen(lead)
  for (std::size_t i = 0; i < tail; ++i) {
    const double x = k[i];
    k[i + lead] = Form::exponent(k[i + lead]);
    k[i] = Form::k(x);
    if (!decay.empty()) decay[i] = Form::decay(x);
  }
#pragma omp simd
  for (std::size_t i = tail; i < k.size(); ++i) {
    const double x = k[i];
    k[i] = Form::k(x);
    if (!decay.empty()) decay[i] = Form::decay(x);
  }
}

/// Some points of up to three coordinates, and two weighted sums at each.
struct alignas(64) Batch {
  static constexpr std::size_t most = 256;
  using Row = std::array<double, most>;
  std::array<Row, 3> coordinates{};
  std::array<Row, 2> sums{};
  Row exponents{};
};

template <class Form>
TERRACAST_VECTORIZED void add_sums(Batch& batch, std::size_t count, const Matrix& sites, MatrixView weights) {
  const std::size_t padded = (count + 7) / 8 * 8;
  // Each turn adds the site before, and finds the exponents of this one.
  for (std::size_t s = 0; s <= sites.rows(); ++s) {
    std::array<double, 3> site{};
    std::array<double, 2> weight{};
    for (std::size_t c = 0; c < sites.cols() && s < sites.rows(); ++c) site[c] = sites(s, c);
    for (std::size_t c = 0; c < weights.cols() && s > 0; ++c) weight[c] = weights(s - 1, c);
#pragma omp simd
    for (std::size_t i = 0; i < padded; ++i) {
      const double k = Form::k(batch.exponents[i]);
      const double dx = batch.coordinates[0][i] - site[0];
      const double dy = batch.coordinates[1][i] - site[1];
      const double dz = batch.coordinates[2][i] - site[2];
      batch.exponents[i] = Form::exponent(dx * dx + dy * dy + dz * dz);
      batch.sums[0][i] += weight[0] * k;
      batch.sums[1][i] += weight[1] * k;
    }
  }
}

}  // namespace

Correlation::Correlation(Shape shape, Matrix map, MatrixView sites)
    : shape_(shape), map_(std::move(map)), sites_(sites), mapped_sites_(mapped(sites, map_)) {}

Correlation::Values Correlation::at(MatrixView points, bool with_decay) const {
  Values values{Matrix(sites_.rows(), points.rows()), with_decay ? Matrix(sites_.rows(), points.rows()) : Matrix()};
  add_squared_distances(mapped_sites_, mapped(points, map_), values.k);
  with_form(shape_, [&]<class Form>(Form) { apply<Form>(values.k.values(), values.decay.values()); });
  return values;
}

Matrix Correlation::sums(MatrixView points, MatrixView weights) const {
  if (points.cols() > 3 || weights.cols() > 2) return cross_product(at(points).k, weights);
  const Matrix places = mapped(points, map_);
  Matrix result(points.rows(), weights.cols());
  for (std::size_t first = 0; first < points.rows(); first += Batch::most) {
    const std::size_t count = std::min(Batch::most, points.rows() - first);
    Batch batch;
    for (std::size_t c = 0; c < places.cols(); ++c) {
      std::copy_n(&places.col(c)[first], count, batch.coordinates[c].begin());
    }
    with_form(shape_, [&]<class Form>(Form) { add_sums<Form>(batch, count, mapped_sites_, weights); });
    for (std::size_t c = 0; c < weights.cols(); ++c) std::copy_n(batch.sums[c].begin(), count, &result(first, c));
  }
  return result;
}

Matrix Correlation::slope(const Values& values, MatrixView points, std::size_t coordinate) const {
  const Matrix direction = cross_product(map_, map_.view().col_range(coordinate, 1));
  const Matrix of_sites = product(sites_, direction);
  const Matrix of_points = product(points, direction);
  Matrix result = values.decay;
  for (std::size_t p = 0; p < result.cols(); ++p) {
    const double point = of_points(p, 0);
    for (std::size_t s = 0; s < result.rows(); ++s) result(s, p) *= of_sites(s, 0) - point;
  }
  return result;
}

Matrix Correlation::slope_covariance() const {
  Matrix result = cross_product(map_, map_);
  with_form(shape_,
            [&]<class Form>(Form) { scale(result.values(), shape_ == Shape::exponential ? missing : Form::decay(0)); });
  return result;
}

Matrix Correlation::gradient_by_map(const Matrix& decay, Matrix weights) const {
  // With G = weights * decay, the sum of -G_ij (x_i - x_j)(x_i - x_j)' is 2 X' (G - diag(G 1)) X.
  multiply(weights.values(), decay.values());
  for (std::size_t s = 0; s < weights.cols(); ++s) weights(s, s) -= sum(weights.col(s));
  Matrix result = cross_product(mapped_sites_, product(weights, sites_));
  scale(result.values(), 2);
  return result;
}

}  // namespace terracast
