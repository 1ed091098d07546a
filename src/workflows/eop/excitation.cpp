#include "excitation.hpp"

#include <array>
#include <complex>
#include <numbers>

#include "block_autoregression.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/forecast/harmonics.hpp"
#include "terracast/stats/least_squares.hpp"

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

// Days. The year and its harmonics, then the tides Mf, Mf', Mm and Mtm.
constexpr std::array periods{365.25, 182.625, 121.75, 13.6608, 13.6334, 27.5546, 9.1329};
constexpr double chandler_period = 433;

// Chosen on cutoffs of 2008-2018. The damping is empirical, and stronger than the Earth's own.
constexpr double quality_factor = 25;
constexpr double seasonal_memory = 4000;  // Days.
constexpr double line_memory = 800;
constexpr std::size_t line_terms = 2;

Complex daily_turn() {
  return std::exp(2 * std::numbers::pi / chandler_period * Complex(-1 / (2 * quality_factor), 1));
}

/// The real and imaginary parts of chi, for each day but the first.
Matrix excitation(MatrixView pole) {
  const Complex a = daily_turn();
  const Complex now = 1.0 / (1.0 - a);
  const Complex before = a * now;
  Matrix chi(pole.rows() - 1, 2);
  for (std::size_t t = 0; t < chi.rows(); ++t) {
    const Complex value = now * Complex(pole(t + 1, 0), -pole(t + 1, 1)) - before * Complex(pole(t, 0), -pole(t, 1));
    chi(t, 0) = value.real();
    chi(t, 1) = value.imag();
  }
  return chi;
}

/// The pole's path from its last position, under the given excitation.
Matrix integrate(MatrixView pole, Matrix chi) {
  const Complex a = daily_turn();
  Complex p(pole(pole.rows() - 1, 0), -pole(pole.rows() - 1, 1));
  for (std::size_t t = 0; t < chi.rows(); ++t) {
    p = a * p + (1.0 - a) * Complex(chi(t, 0), chi(t, 1));
    chi(t, 0) = p.real();
    chi(t, 1) = -p.imag();
  }
  return chi;
}

/// The designs for one length of history, factored.
struct Basis {
  Matrix design;
  LeastSquares all_terms;
  LeastSquares line;

  explicit Basis(std::size_t days)
      : design(harmonic_design(periods, 0, days - 1)),
        all_terms(design, fading_weights(days - 1, seasonal_memory)),
        line(design.view().col_range(0, line_terms), fading_weights(days - 1, line_memory)) {}
};

class ExcitationModel final : public Model {
 public:
  ExcitationModel(SeriesView history, const Basis& basis) : start_(history.start) {
    Matrix rest = excitation(history.values);
    coefficients_ = basis.all_terms.solve(rest);
    add_product(rest, basis.design, coefficients_, -1);
    // The mean pole wanders faster than the seasons change, so the line is refitted on a shorter memory.
    const Matrix line = basis.line.solve(rest);
    add_product(rest, basis.design.view().col_range(0, line_terms), line, -1);
    for (std::size_t part = 0; part < 2; ++part) {
      for (std::size_t term = 0; term < line_terms; ++term) coefficients_(term, part) += line(term, part);
    }
    of_rest_ = BlockAutoregression(rest);
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    const SeriesView recent = history.last(BlockAutoregression::memory + 1);
    Matrix rest = excitation(recent.values);
    const Matrix design = harmonic_design(periods, to_mjd(recent.start) - to_mjd(start_), rest.rows() + steps);
    add_product(rest, design.view().row_range(0, rest.rows()), coefficients_, -1);
    Matrix chi = of_rest_.extend(rest, steps);
    add_product(chi, design.view().last_rows(steps), coefficients_);
    return integrate(recent.values, std::move(chi));
  }

 private:
  Time start_;
  Matrix coefficients_;
  BlockAutoregression of_rest_;
};

class ExcitationForecaster final : public Forecaster {
 public:
  explicit ExcitationForecaster(std::size_t window) : full_window_(window) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    if (history.size() == full_window_.design.rows() + 1) {
      return std::make_unique<ExcitationModel>(history, full_window_);
    }
    return std::make_unique<ExcitationModel>(history, Basis(history.size()));
  }

 private:
  Basis full_window_;
};

}  // namespace

std::unique_ptr<Forecaster> excitation_forecaster(std::size_t window) {
  return std::make_unique<ExcitationForecaster>(window);
}

}  // namespace terracast::eop
