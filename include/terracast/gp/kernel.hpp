#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "terracast/gp/correlation.hpp"

/// Covariance functions that compose. A kernel holds no values of its own: it names positions in one vector of
/// parameters, so several kernels and outputs can share them. Scales and lengths enter as logarithms.
namespace terracast {

using Parameters = std::span<const double>;

/// The matrix M of a Correlation, and its derivative by each parameter that it uses.
struct Mapping {
  Matrix map;
  std::vector<std::pair<std::size_t, Matrix>> derivatives;
};
using Metric = std::function<Mapping(Parameters)>;

/// Divides coordinate c by exp(parameter log_lengths[c]). Coordinates may share a parameter.
[[nodiscard]] Metric lengths(std::vector<std::size_t> log_lengths);
/// Any ellipse in the plane: u = exp(stretch - length) (x + shear y), w = exp(-stretch - length) y.
[[nodiscard]] Metric ellipse(std::size_t log_length, std::size_t log_stretch, std::size_t shear);

struct Covariance {
  Matrix values;
  /// Adds the derivative of sum(weights * values) by each parameter. Only for the covariance of sites with themselves.
  std::function<void(Matrix weights, std::span<double> gradient)> add_gradient;
};

/// The covariance of sites (rows) with points (columns), each given as one row per point.
/// With `differentiate`, they must be the same.
struct Kernel {
  std::function<Covariance(Parameters, MatrixView sites, MatrixView points, bool differentiate)> covariance;
};

[[nodiscard]] Kernel stationary(Shape shape, Metric metric);
/// The kernel times exp(2 log_amplitude).
[[nodiscard]] Kernel scaled(std::size_t log_amplitude, Kernel kernel);
/// An amplitude that falls by e for every exp(log_scale) along one coordinate.
[[nodiscard]] Kernel falling(std::size_t coordinate, std::size_t log_scale);
/// An unknown offset with this variance.
[[nodiscard]] Kernel constant(double variance);
[[nodiscard]] Kernel operator+(Kernel a, Kernel b);
[[nodiscard]] Kernel operator*(Kernel a, Kernel b);

/// The kernel's values, a few columns at a time, so that its parts never need a whole matrix each.
[[nodiscard]] Matrix covariances(const Kernel& kernel, Parameters theta, MatrixView sites, MatrixView points);
/// The covariance of each point with itself.
[[nodiscard]] std::vector<double> variances(const Kernel& kernel, Parameters theta, MatrixView points);

}  // namespace terracast
