#include "axes.hpp"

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

/// Takes component c's slopes from the model's coordinates to km along the axes.
void set_gradient(const Kriging::Estimates& component, std::size_t c, std::size_t point, const Axes& axes,
                  Estimate& out) {
  const std::size_t coordinates = component.slope.cols();
  for (std::size_t i = 0; i < coordinates; ++i) {
    for (std::size_t a = 0; a < 2; ++a) out.gradient[2 * c + a] += component.slope(point, i) * axes.steps[a][i];
  }
  for (std::size_t ij = 0; ij < component.slope_covariance.cols(); ++ij) {
    for (std::size_t ab = 0; ab < 4; ++ab) {
      out.gradient_covariance[2 * c + ab / 2][2 * c + ab % 2] += axes.steps[ab / 2][ij / coordinates] *
                                                                 component.slope_covariance(point, ij) *
                                                                 axes.steps[ab % 2][ij % coordinates];
    }
  }
}

/// Accounts for the turning of the axes, and rotates to east and north.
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

}  // namespace

void set_estimates(std::span<const Kriging::Estimates> components, std::span<const Axes> axes, Detail detail,
                   std::span<Estimate> out) {
  for (std::size_t p = 0; p < out.size(); ++p) {
    for (std::size_t c = 0; c < components.size(); ++c) {
      out[p].velocity[c] = components[c].mean[p];
      if (detail.errors) out[p].covariance[c][c] = components[c].variance[p];
      if (detail.gradient) set_gradient(components[c], c, p, axes[p], out[p]);
    }
    if (components.size() == 2) to_east_north(out[p], axes[p], detail);
  }
}

}  // namespace terracast::velocity
