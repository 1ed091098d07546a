#include "nutation.hpp"

#include <array>
#include <complex>

#include "seasonal_fit.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

// Days. The free core nutation, which is retrograde (IERS Conventions 2010, section 5.5.5), then the forced terms.
constexpr std::array periods{430.21, 365.25, 182.625, 27.5546, 13.6608};
constexpr auto free_period = std::span(periods).first(1);

// Chosen on cutoffs of 2008-2018.
constexpr SeasonalFit::Settings slow_terms{.periods = periods, .memory = 2000};
constexpr double local_memory = 150;     // Days, for the offset and the free nutation.
constexpr std::size_t local_days = 900;  // Older days have no weight to speak of.
constexpr std::size_t highest_order = 10;

/// Weighted least squares for dX + i dY = offset + amplitude turn, where turn = cosine - i sine, on `local_days`.
class LocalFit {
 public:
  LocalFit() : weighted_(harmonic_design(free_period, 0, local_days)) {
    std::vector<double> weights = fading_weights(local_days, local_memory);
    scale(weights, 1 / sum(weights));
    for (std::size_t col = 0; col < weighted_.cols(); ++col) multiply(weighted_.col(col), weights);
    mean_turn_ = {sum(weighted_.col(2)), -sum(weighted_.col(3))};
  }

  [[nodiscard]] Trend operator()(SeriesView recent) const {
    const Matrix means = cross_product(weighted_, recent.values);
    const Complex mean(means(0, 0), means(0, 1));
    const Complex unturned(means(2, 0) - means(3, 1), means(2, 1) + means(3, 0));
    const Complex amplitude = (unturned - std::conj(mean_turn_) * mean) / (1 - std::norm(mean_turn_));
    const Complex offset = mean - amplitude * mean_turn_;
    Matrix coefficients(weighted_.cols(), 2);
    std::ranges::copy(std::array{offset.real(), 0.0, amplitude.real(), amplitude.imag(),  //
                                 offset.imag(), 0.0, amplitude.imag(), -amplitude.real()},
                      coefficients.data());
    return {free_period, recent.start, std::move(coefficients)};
  }

 private:
  Matrix weighted_;  ///< The terms of harmonic_design(), times weights that sum to 1.
  Complex mean_turn_;
};

/// The offset and the free nutation change within months, so each forecast fits them anew.
std::unique_ptr<Forecaster> local_terms() {
  return forecaster_from([fit = std::make_shared<const LocalFit>()](SeriesView training) {
    const SeriesView recent = training.last(local_days);
    return [fit, of_rest = AutoregressiveModel((*fit)(recent).removed_from(recent).values, highest_order)](
               SeriesView history, SeriesView /*known_future*/, std::size_t steps) {
      return (*fit)(history.last(local_days)).forecast(of_rest, history.last(highest_order), {}, steps);
    };
  });
}

}  // namespace

std::unique_ptr<Forecaster> free_core_nutation(std::size_t window) {
  return detrended(SeasonalFit(slow_terms, window), local_days, local_terms());
}

}  // namespace terracast::eop
