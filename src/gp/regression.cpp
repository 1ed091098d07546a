#include "terracast/gp/regression.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

/// The parameters are the logarithms of the lengths, the amplitude and the noise, in that order.
Observed centred(Shape shape, MatrixView inputs, std::span<const double> targets) {
  if (inputs.cols() == 0 || inputs.rows() != targets.size() || targets.size() < 2 ||
      targets.size() > Regression::most_rows) {
    throw InputError("a Gaussian process needs a target for each row, and 2 to {} rows; got {} for {}",
                     Regression::most_rows, targets.size(), inputs.rows());
  }
  Observed data{scaled(inputs.cols(), stationary(shape, lengths(first_indices(inputs.cols())))),
                Matrix(inputs),
                Matrix(MatrixView(targets)),
                {{inputs.cols() + 1, std::vector(targets.size(), 1.0)}}};
  for (const double centre = mean(targets); double& value : data.targets.values()) value -= centre;
  return data;
}

double log_spread(std::span<const double> values) {
  const double spread = std::sqrt(variance(values));
  return spread > 0 ? std::log(spread) : 0;
}

}  // namespace

Regression::Scales Regression::fit_scales(Shape shape, MatrixView inputs, std::span<const double> targets) {
  const Observed data = centred(shape, inputs, targets);
  std::vector<Prior> priors;
  for (std::size_t c = 0; c < inputs.cols(); ++c) priors.push_back({log_spread(inputs.col(c)) - 1, 2});
  priors.push_back({log_spread(targets), 1});
  priors.push_back({log_spread(targets) - 2, 2});
  std::vector<double> values = fit_parameters({&data, 1}, priors, {}, {.most_evaluations = 200});
  for (double& value : values) value = std::exp(value);
  return {{values.begin(), values.end() - 2}, values[inputs.cols()], values.back()};
}

Regression::Regression(Shape shape, MatrixView inputs, std::span<const double> targets, const Scales& scales)
    : data_(centred(shape, inputs, targets)),
      parameters_(scales.lengths),
      mean_(mean(targets)),
      amplitude_(scales.amplitude) {
  parameters_.insert(parameters_.end(), {scales.amplitude, scales.noise});
  const auto is_positive = [](double scale) { return scale > 0 && std::isfinite(scale); };
  if (scales.lengths.size() != inputs.cols() || !std::ranges::all_of(parameters_, is_positive)) {
    throw InputError("a Gaussian process needs one length for each input, and positive scales");
  }
  for (double& value : parameters_) value = std::log(value);
  posterior_ = Posterior(data_.covariance(parameters_).values, data_.targets);
}

Regression::Estimates Regression::predict(MatrixView points, bool with_deviation) const {
  if (points.cols() != data_.sites.cols()) {
    throw InputError("the process has {} inputs, not {}", data_.sites.cols(), points.cols());
  }
  Estimates result{std::vector(points.rows(), mean_), std::vector<double>(with_deviation ? points.rows() : 0)};
  parallel_chunks(points.rows(), 256, 0, [&](std::size_t first, std::size_t count) {
    const Matrix cross = covariances(data_.kernel, parameters_, data_.sites, points.row_range(first, count));
    const Matrix means = posterior_.mean(cross);
    for (std::size_t i = 0; i < count; ++i) result.mean[first + i] += means(i, 0);
    if (!with_deviation) return;
    for (std::size_t i = first; const double explained : posterior_.explained(cross)) {
      result.deviation[i++] = std::sqrt(std::max(amplitude_ * amplitude_ - explained, 0.0));
    }
  });
  return result;
}

}  // namespace terracast
