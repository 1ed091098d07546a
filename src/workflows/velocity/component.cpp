#include "component.hpp"

#include <algorithm>

#include "terracast/core/vectorized.hpp"

namespace terracast::velocity {
namespace {

template <std::size_t N>
using Square = std::array<std::array<double, N>, N>;

template <std::size_t N>
std::array<double, N> times(const Square<N>& a, const std::array<double, N>& v) {
  std::array<double, N> result{};
  for (std::size_t i = 0; i < N; ++i) {
    for (std::size_t j = 0; j < N; ++j) result[i] += a[i][j] * v[j];
  }
  return result;
}

/// A C A' for a symmetric C.
template <std::size_t N>
Square<N> transformed(const Square<N>& a, const Square<N>& covariance) {
  Square<N> result{};
  for (std::size_t i = 0; i < N; ++i) result[i] = times(a, times(covariance, a[i]));
  return result;
}

void set_gradient_covariance(const Component& component, std::size_t c, const Cross& cross, std::span<const Axes> axes,
                             std::span<Estimate> out) {
  std::vector<Matrix> whitened;
  for (const Matrix& slope : cross.slopes) whitened.push_back(component.posterior.whitened(slope));
  for (std::size_t p = 0; p < out.size(); ++p) {
    for (std::size_t i = 0; i < whitened.size(); ++i) {
      for (std::size_t j = 0; j < whitened.size(); ++j) {
        const double explained = component.variance * dot(whitened[i].col(p), whitened[j].col(p));
        const double left = component.variance * (cross.slope_covariance(i, j) - explained);
        for (std::size_t ab = 0; ab < 4; ++ab) {
          out[p].gradient_covariance[2 * c + ab / 2][2 * c + ab % 2] +=
              axes[p].steps[ab / 2][i] * left * axes[p].steps[ab % 2][j];
        }
      }
    }
  }
}

}  // namespace

Cross::Cross(const Correlation& correlation, MatrixView points, Detail detail) {
  Correlation::Values values = correlation.at(points, detail.gradient);
  if (detail.gradient) {
    for (std::size_t i = 0; i < points.cols(); ++i) slopes.push_back(correlation.slope(values, points, i));
    slope_covariance = correlation.slope_covariance();
  }
  k = std::move(values.k);
}

void Component::estimate(std::size_t c, const Cross& cross, std::span<const Axes> axes, Detail detail,
                         std::span<Estimate> out) const {
  const Matrix means = posterior.mean(cross.k);
  const double offset = centre + offset_variance * sum(posterior.weights().values());
  for (std::size_t p = 0; p < out.size(); ++p) out[p].velocity[c] = offset + variance * means(p, 0);

  for (std::size_t i = 0; i < cross.slopes.size(); ++i) {
    const Matrix slopes = posterior.mean(cross.slopes[i]);
    for (std::size_t p = 0; p < out.size(); ++p) {
      for (std::size_t a = 0; a < 2; ++a) out[p].gradient[2 * c + a] += variance * slopes(p, 0) * axes[p].steps[a][i];
    }
  }
  if (!detail.errors) return;

  Matrix covariance(cross.k.rows(), cross.k.cols(), offset_variance);
  add_scaled(covariance.values(), cross.k.values(), variance);
  const Matrix whitened = posterior.whitened(std::move(covariance));
  for (std::size_t p = 0; p < out.size(); ++p) {
    out[p].covariance[c][c] = std::max(0.0, variance + offset_variance - dot(whitened.col(p), whitened.col(p)));
  }
  if (detail.gradient) set_gradient_covariance(*this, c, cross, axes, out);
}

void to_east_north(Estimate& estimate, const Axes& axes, Detail detail) {
  const auto [c, s] = axes.east;
  const Square<2> turn{{{c, s}, {-s, c}}};
  if (detail.gradient) {
    for (std::size_t a = 0; a < 2; ++a) {
      estimate.gradient[a] -= axes.turning[a] * estimate.velocity[1];
      estimate.gradient[2 + a] += axes.turning[a] * estimate.velocity[0];
    }
    Square<4> turn_both{};
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < 4; ++j) turn_both[i][j] = turn[i / 2][j / 2] * turn[i % 2][j % 2];
    }
    estimate.gradient = times(turn_both, estimate.gradient);
    if (detail.errors) estimate.gradient_covariance = transformed(turn_both, estimate.gradient_covariance);
  }
  estimate.velocity = times(turn, estimate.velocity);
  if (detail.errors) estimate.covariance = transformed(turn, estimate.covariance);
}

}  // namespace terracast::velocity
