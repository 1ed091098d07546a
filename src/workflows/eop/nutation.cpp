#include "nutation.hpp"

#include <array>
#include <cmath>
#include <complex>

#include "seasonal_fit.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/forecast/harmonics.hpp"

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

// Days. The free core nutation, which is retrograde (IERS Conventions 2010, section 5.5.5), then the forced terms.
constexpr std::array periods{430.21, 365.25, 182.625, 27.5546, 13.6608};

// Chosen on cutoffs of 2008-2018.
constexpr SeasonalFit::Settings slow_terms{.periods = periods, .memory = 2000};
constexpr double local_memory = 150;     // Days, for the offset and the free nutation.
constexpr std::size_t local_days = 900;  // Older days have no weight to speak of.
constexpr std::size_t highest_order = 10;

class NutationModel final : public Model {
 public:
  NutationModel(SeriesView history, const SeasonalFit& fit) : start_(history.start) {
    Matrix rest(history.values);
    coefficients_ = fit.remove_from(rest);
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    const SeriesView recent = history.last(local_days);
    const std::size_t past = recent.size();
    const Matrix design = SeasonalFit::design(slow_terms, to_mjd(recent.start) - to_mjd(start_), past + steps);
    const Matrix fitted = product(design, coefficients_);
    const auto turn = [&](std::size_t t) { return Complex(design(t, 1), -design(t, 2)); };
    const auto rest = [&](std::size_t t) {
      return Complex(recent.values(t, 0) - fitted(t, 0), recent.values(t, 1) - fitted(t, 1));
    };

    // Weighted least squares for rest = offset + amplitude turn.
    double weight = 0;
    Complex mean_turn;
    Complex mean_rest;
    Complex unturned_rest;
    for (std::size_t t = 0; const double w : fading_weights(past, local_memory)) {
      weight += w;
      mean_turn += w * turn(t);
      mean_rest += w * rest(t);
      unturned_rest += w * std::conj(turn(t)) * rest(t);
      ++t;
    }
    mean_turn /= weight;
    mean_rest /= weight;
    const Complex amplitude = (unturned_rest / weight - std::conj(mean_turn) * mean_rest) / (1 - std::norm(mean_turn));
    const auto local = [&](std::size_t t) { return mean_rest + amplitude * (turn(t) - mean_turn); };

    Series left{recent.start, recent.step, {}, Matrix(past, 2)};
    for (std::size_t t = 0; t < past; ++t) {
      left.values(t, 0) = (rest(t) - local(t)).real();
      left.values(t, 1) = (rest(t) - local(t)).imag();
    }
    Matrix result = AutoregressiveModel(left.values, highest_order).forecast(left, {}, steps);
    for (std::size_t row = 0; row < steps; ++row) {
      result(row, 0) += fitted(past + row, 0) + local(past + row).real();
      result(row, 1) += fitted(past + row, 1) + local(past + row).imag();
    }
    return result;
  }

 private:
  Time start_;
  Matrix coefficients_;
};

class NutationForecaster final : public Forecaster {
 public:
  explicit NutationForecaster(std::size_t window) : fit_(slow_terms, window) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<NutationModel>(history, fit_);
  }

 private:
  SeasonalFit fit_;
};

}  // namespace

std::unique_ptr<Forecaster> free_core_nutation(std::size_t window) {
  return std::make_unique<NutationForecaster>(window);
}

}  // namespace terracast::eop
