#include "terracast/forecast/harmonics.hpp"

#include <numbers>

#include "terracast/core/vectorized.hpp"

namespace terracast {

Matrix harmonic_design(std::span<const double> periods, double first, std::size_t count) {
  Matrix design(count, 2 + 2 * periods.size(), 1);
  std::vector<double> steps(count);
  for (std::size_t i = 0; i < count; ++i) {
    steps[i] = first + static_cast<double>(i);
    design(i, 1) = steps[i] / 1000;
  }
  for (std::size_t k = 0; k < periods.size(); ++k) {
    const auto cosine = design.col(2 + 2 * k);
    const auto sine = design.col(3 + 2 * k);
    const double frequency = 2 * std::numbers::pi / periods[k];
    for (std::size_t i = 0; i < count; ++i) cosine[i] = sine[i] = frequency * steps[i];
    cos_in_place(cosine);
    sin_in_place(sine);
  }
  return design;
}

std::vector<double> fading_weights(std::size_t count, double memory) {
  std::vector<double> weights(count);
  for (std::size_t i = 0; i < count; ++i) weights[i] = -static_cast<double>(count - 1 - i) / memory;
  exp_in_place(weights);
  return weights;
}

}  // namespace terracast
