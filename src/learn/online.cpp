#include "terracast/learn/online.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "terracast/core/lanes.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

std::size_t padded(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }

/// Up to eight values from `first` on, and then zeros.
[[gnu::always_inline]] inline void load(Lanes& block, std::span<const double> values, std::size_t first) {
  if (first + lanes <= values.size()) {
    std::memcpy(&block, &values[first], sizeof block);
    return;
  }
  block = Lanes{};
  for (std::size_t i = first; i < values.size(); ++i) block[i - first] = values[i];
}

/// gram = keep gram + weight x x'.
TERRACAST_VECTORIZED void add_case(Matrix& gram, std::span<const double> inputs, double keep, double weight) {
  const std::size_t rows = gram.rows();
  double* const cells = gram.data();
  for (std::size_t first = 0; first < rows; first += lanes) {
    Lanes x;
    load(x, inputs, first);
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      Lanes column;
      std::memcpy(&column, &cells[first + j * rows], sizeof column);
      column = keep * column + weight * inputs[j] * x;
      std::memcpy(&cells[first + j * rows], &column, sizeof column);
    }
  }
}

/// Eight equations at a time. Their steps stay in a register, where each one, once taken, corrects those after it.
TERRACAST_VECTORIZED void sweep(const Matrix& gram, std::span<const double> moments, std::span<const double> energy,
                                double penalty, std::span<double> coefficients) {
  for (std::size_t first = 0; first < gram.rows(); first += lanes) {
    const std::size_t count = std::min(lanes, gram.cols() - first);
    Lanes steps;
    Lanes ridge;
    Lanes column;
    load(steps, moments, first);
    load(ridge, energy, first);
    load(column, coefficients, first);
    ridge *= penalty;
    steps -= ridge * column;
    // The coefficients just updated come last, so that the others need not wait for them.
    for (const auto& [from, to] : {std::pair{first, gram.cols()}, std::pair{0UZ, first}}) {
      for (std::size_t j = from; j < to; ++j) {
        std::memcpy(&column, &gram.col(j)[first], sizeof column);
        steps -= coefficients[j] * column;
      }
    }
    Lanes diagonal = ridge;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes; ++lane)
      diagonal[lane] += lane < count ? gram(first + lane, first + lane) : 0;
    const Lanes inverse = diagonal > 0 ? 1 / diagonal : 0;
    steps *= inverse;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (lane == count) break;
      coefficients[first + lane] += steps[lane];
      std::memcpy(&column, &gram.col(first + lane)[first], sizeof column);
      steps -= steps[lane] * (column * inverse);
    }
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
