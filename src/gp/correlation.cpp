#include "terracast/gp/correlation.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

// exp(-200) is as good as zero, and keeps later products clear of the slow subnormal numbers.
constexpr double largest_exponent = 200;

TERRACAST_VECTORIZED void add_squared_distances(const Matrix& sites, const Matrix& points, Matrix& squares) {
  for (std::size_t p = 0; p < points.rows(); ++p) {
    const auto out = squares.col(p);
    for (std::size_t c = 0; c < sites.cols(); ++c) {
      const auto site = sites.col(c);
      const double point = points(p, c);
#pragma omp simd
      for (std::size_t s = 0; s < out.size(); ++s) out[s] += (site[s] - point) * (site[s] - point);
    }
  }
}

/// Turns squared distances k into correlations, and leaves the decay in e.
TERRACAST_VECTORIZED void shape_block(Shape shape, std::span<double> k, std::span<double> e) {
  if (shape != Shape::gaussian) {
    for (double& r : k) r = std::sqrt(r);
  }
  for (std::size_t i = 0; i < k.size(); ++i) e[i] = k[i] < largest_exponent ? -k[i] : -largest_exponent;
  exp_in_place(e);
  if (shape == Shape::matern32) {
    for (std::size_t i = 0; i < k.size(); ++i) k[i] = (1 + k[i]) * e[i];
  } else if (shape == Shape::gaussian) {
    for (std::size_t i = 0; i < k.size(); ++i) k[i] = std::exchange(e[i], 2 * e[i]);
  } else {
    // At r = 0 the decay only ever multiplies a zero offset, so any finite value will do.
    for (std::size_t i = 0; i < k.size(); ++i) k[i] = std::exchange(e[i], e[i] * k[i] / (k[i] * k[i] + 1e-24));
  }
}

/// In blocks that stay in the first-level cache. `decay` is filled unless it is empty.
void apply_shape(Shape shape, std::span<double> values, std::span<double> decay) {
  constexpr std::size_t block = 1024;
  std::array<double, block> unused;
  for (std::size_t first = 0; first < values.size(); first += block) {
    const std::size_t count = std::min(block, values.size() - first);
    shape_block(shape, values.subspan(first, count),
                decay.empty() ? std::span(unused).first(count) : decay.subspan(first, count));
  }
}

}  // namespace

Correlation::Correlation(Shape shape, Matrix map, MatrixView sites)
    : shape_(shape), map_(std::move(map)), sites_(sites), mapped_sites_(product(sites, transposed(map_))) {}

Correlation::Values Correlation::at(MatrixView points, bool with_decay) const {
  Values values{Matrix(sites_.rows(), points.rows()), with_decay ? Matrix(sites_.rows(), points.rows()) : Matrix()};
  add_squared_distances(mapped_sites_, product(points, transposed(map_)), values.k);
  apply_shape(shape_, values.k.values(), values.decay.values());
  return values;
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
  std::array at_zero{0.0};
  std::array decay{0.0};
  apply_shape(shape_, at_zero, decay);
  scale(result.values(), shape_ == Shape::exponential ? missing : decay[0]);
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
