#include "terracast/learn/online.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/lanes.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

std::size_t padded(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }

/// gram = keep gram + weight x x'.
TERRACAST_VECTORIZED void add_case(Matrix& gram, std::span<const double> inputs, double keep, double weight) {
  thread_local std::vector<double> x;
  x.assign(inputs.begin(), inputs.end());
  x.resize(gram.rows());
  for (std::size_t j = 0; j < gram.cols(); ++j) {
    const double factor = weight * x[j];
    double* column = &gram(0, j);
    const double* values = x.data();
    for (std::size_t i = 0; i < gram.rows(); i += lanes) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes; ++lane)
        column[i + lane] = keep * column[i + lane] + factor * values[i + lane];
    }
  }
}

/// Keeps the equations' residual up to date as it goes, so that no step waits for a dot product.
TERRACAST_VECTORIZED void sweep(const Matrix& gram, std::span<const double> moments, std::span<const double> energy,
                                double penalty, std::span<double> coefficients) {
  thread_local std::vector<double> storage;
  storage.assign(moments.begin(), moments.end());
  storage.resize(gram.rows());
  double* residual = storage.data();
  const auto take_out = [&](std::size_t j, double amount) {
    const double* column = gram.col(j).data();
    for (std::size_t i = 0; i < gram.rows(); i += lanes) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes; ++lane) residual[i + lane] -= amount * column[i + lane];
    }
  };
  for (std::size_t j = 0; j < gram.cols(); ++j) take_out(j, coefficients[j]);
  for (std::size_t j = 0; j < gram.cols(); ++j) {
    if (energy[j] == 0) continue;
    const double ridge = penalty * energy[j];
    const double step = (residual[j] - ridge * coefficients[j]) * (1 / (gram(j, j) + ridge));
    coefficients[j] += step;
    take_out(j, step);
  }
}

}  // namespace

OnlineRidge::OnlineRidge(std::size_t inputs, Options options)
    : options_(options),
      gram_(padded(inputs), inputs),
      moments_(inputs),
      energy_(inputs),
      least_(inputs),
      most_(inputs),
      coefficients_(inputs),
      target_square_(options.memory) {}

void OnlineRidge::learn(std::span<const double> inputs, double target) {
  const double keep = 1 - 1 / options_.memory;
  for (std::size_t j = 0; j < inputs.size(); ++j) {
    least_[j] = std::min(least_[j], inputs[j]);
    most_[j] = std::max(most_[j], inputs[j]);
    energy_[j] = keep * energy_[j] + inputs[j] * inputs[j];
  }
  target_square_.add(target * target);
  const double bend = options_.huber * std::sqrt(target_square_());
  const double error = std::abs(target - predict(inputs));
  const double weight = error > bend ? bend / error : 1;
  for (std::size_t j = 0; j < inputs.size(); ++j) moments_[j] = keep * moments_[j] + weight * target * inputs[j];
  add_case(gram_, inputs, keep, weight);
  // The first cases could be fitted exactly, so they are shrunk as if each input had had one case of no effect.
  sweep(gram_, moments_, energy_, options_.penalty + static_cast<double>(inputs.size()) / ++count_, coefficients_);
}

double OnlineRidge::predict(std::span<const double> inputs) const {
  double total = 0;
  for (std::size_t j = 0; j < inputs.size(); ++j)
    total += coefficients_[j] * std::clamp(inputs[j], least_[j], most_[j]);
  return total;
}

void ExpertBlend::learn(std::span<const double> forecasts, double outcome) {
  for (std::size_t e = 0; e < losses_.size(); ++e) {
    const double error = std::abs(outcome - forecasts[e]);
    losses_[e].add(error * std::sqrt(error));
  }
}

double ExpertBlend::combine(std::span<const double> forecasts) const {
  if (losses_.front().is_empty()) return forecasts.front();
  const double least = std::ranges::min(losses_, {}, &RunningMean::operator())();
  double total = 0;
  double weights = 0;
  for (std::size_t e = 0; e < losses_.size(); ++e) {
    const double ratio = losses_[e]() > 0 ? least / losses_[e]() : 1;
    const double weight = ratio * ratio * ratio * ratio;
    total += weight * forecasts[e];
    weights += weight;
  }
  return total / weights;
}

}  // namespace terracast
