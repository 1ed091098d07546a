#include "terracast/gp/kernel.hpp"

#include <cmath>

#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {

Metric lengths(std::vector<std::size_t> log_lengths) {
  return [log_lengths = std::move(log_lengths)](Parameters theta) {
    const std::size_t size = log_lengths.size();
    Mapping mapping{Matrix(size, size), {}};
    for (std::size_t c = 0; c < size; ++c) {
      mapping.map(c, c) = std::exp(-theta[log_lengths[c]]);
      mapping.derivatives.emplace_back(log_lengths[c], Matrix(size, size)).second(c, c) = -mapping.map(c, c);
    }
    return mapping;
  };
}

Metric ellipse(std::size_t log_length, std::size_t log_stretch, std::size_t shear) {
  return [=](Parameters theta) {
    const auto upper_triangle = [](double xx, double xy, double yy) {
      Matrix m(2, 2);
      m(0, 0) = xx;
      m(0, 1) = xy;
      m(1, 1) = yy;
      return m;
    };
    const double u = std::exp(theta[log_stretch] - theta[log_length]);
    const double w = std::exp(-theta[log_stretch] - theta[log_length]);
    const double sheared = u * theta[shear];
    return Mapping{upper_triangle(u, sheared, w),
                   {{log_length, upper_triangle(-u, -sheared, -w)},
                    {log_stretch, upper_triangle(u, sheared, -w)},
                    {shear, upper_triangle(0, u, 0)}}};
  };
}

Kernel stationary(Shape shape, Metric metric) {
  return {[shape, metric = std::move(metric)](Parameters theta, MatrixView sites, MatrixView points,
                                              bool differentiate) {
    Mapping mapping = metric(theta);
    Correlation correlation(shape, std::move(mapping.map), sites);
    Correlation::Values values = correlation.at(points, differentiate);
    Covariance result{std::move(values.k), {}};
    if (!differentiate) return result;
    result.add_gradient = [correlation = std::move(correlation), decay = std::move(values.decay),
                           derivatives = std::move(mapping.derivatives)](Matrix weights, std::span<double> gradient) {
      const Matrix by_map = correlation.gradient_by_map(decay, std::move(weights));
      for (const auto& [index, derivative] : derivatives) gradient[index] += dot(by_map.values(), derivative.values());
    };
    return result;
  }};
}

Kernel scaled(std::size_t log_amplitude, Kernel kernel) {
  return {[=, kernel = std::move(kernel)](Parameters theta, MatrixView sites, MatrixView points, bool differentiate) {
    Covariance result = kernel.covariance(theta, sites, points, differentiate);
    const double factor = std::exp(2 * theta[log_amplitude]);
    scale(result.values.values(), factor);
    if (!differentiate) return result;
    result.add_gradient = [=, values = result.values, inner = std::move(result.add_gradient)](
                              Matrix weights, std::span<double> gradient) {
      gradient[log_amplitude] += 2 * dot(weights.values(), values.values());
      scale(weights.values(), factor);
      if (inner) inner(std::move(weights), gradient);
    };
    return result;
  }};
}

Kernel falling(std::size_t coordinate, std::size_t log_scale) {
  return {[=](Parameters theta, MatrixView sites, MatrixView points, bool differentiate) {
    const double rate = std::exp(-theta[log_scale]);
    const auto amplitudes = [&](MatrixView at) {
      Matrix result(at.col_range(coordinate, 1));
      scale(result.values(), -rate);
      exp_in_place(result.values());
      return result;
    };
    const Matrix of_sites = amplitudes(sites);
    Covariance result{product(of_sites, transposed(amplitudes(points))), {}};
    if (!differentiate) return result;
    Matrix slopes = of_sites;
    multiply(slopes.values(), sites.col(coordinate));
    result.add_gradient = [=](const Matrix& weights, std::span<double> gradient) {
      gradient[log_scale] += 2 * rate * dot(slopes.values(), product(weights, of_sites).values());
    };
    return result;
  }};
}

Kernel constant(double variance) {
  return {[variance](Parameters, MatrixView sites, MatrixView points, bool) {
    return Covariance{Matrix(sites.rows(), points.rows(), variance), {}};
  }};
}

Kernel operator+(Kernel a, Kernel b) {
  return {
      [a = std::move(a), b = std::move(b)](Parameters theta, MatrixView sites, MatrixView points, bool differentiate) {
        Covariance result = a.covariance(theta, sites, points, differentiate);
        Covariance other = b.covariance(theta, sites, points, differentiate);
        add_scaled(result.values.values(), other.values.values());
        if (!other.add_gradient) return result;
        result.add_gradient = [first = std::move(result.add_gradient), second = std::move(other.add_gradient)](
                                  Matrix weights, std::span<double> gradient) {
          if (first) first(weights, gradient);
          second(std::move(weights), gradient);
        };
        return result;
      }};
}

Kernel operator*(Kernel a, Kernel b) {
  return {
      [a = std::move(a), b = std::move(b)](Parameters theta, MatrixView sites, MatrixView points, bool differentiate) {
        Covariance first = a.covariance(theta, sites, points, differentiate);
        Covariance second = b.covariance(theta, sites, points, differentiate);
        Covariance result{std::move(first.values), {}};
        if (differentiate) first.values = result.values;
        multiply(result.values.values(), second.values.values());
        if (!differentiate) return result;
        result.add_gradient = [first = std::move(first), second = std::move(second)](const Matrix& weights,
                                                                                     std::span<double> gradient) {
          for (const auto& [varied, held] : {std::pair{&first, &second}, std::pair{&second, &first}}) {
            if (!varied->add_gradient) continue;
            Matrix through = weights;
            multiply(through.values(), held->values.values());
            varied->add_gradient(std::move(through), gradient);
          }
        };
        return result;
      }};
}

Matrix covariances(const Kernel& kernel, Parameters theta, MatrixView sites, MatrixView points) {
  const std::size_t at_once = std::max<std::size_t>(16, 16'384 / (sites.rows() + 1));
  if (points.rows() <= at_once) return kernel.covariance(theta, sites, points, false).values;
  Matrix result(sites.rows(), points.rows());
  for (std::size_t first = 0; first < points.rows(); first += at_once) {
    const MatrixView part = points.row_range(first, std::min(at_once, points.rows() - first));
    result.place(kernel.covariance(theta, sites, part, false).values, 0, first);
  }
  return result;
}

std::vector<double> variances(const Kernel& kernel, Parameters theta, MatrixView points) {
  constexpr std::size_t at_once = 32;
  std::vector<double> result;
  for (std::size_t first = 0; first < points.rows(); first += at_once) {
    const MatrixView part = points.row_range(first, std::min(at_once, points.rows() - first));
    const Matrix block = kernel.covariance(theta, part, part, false).values;
    for (std::size_t i = 0; i < part.rows(); ++i) result.push_back(block(i, i));
  }
  return result;
}

}  // namespace terracast
