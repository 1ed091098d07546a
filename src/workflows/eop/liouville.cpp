#include "liouville.hpp"

#include <complex>
#include <numbers>

#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/combine.hpp"

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

constexpr double chandler_period = 433;  // Days.
// Chosen on cutoffs of 2008-2018. The damping is empirical, and stronger than the Earth's own.
constexpr double quality_factor = 25;

Complex daily_turn() {
  return std::exp(2 * std::numbers::pi / chandler_period * Complex(-1 / (2 * quality_factor), 1));
}

/// The excitation and its contributions, for each day but the first.
Series drivers(SeriesView history, std::size_t parts) {
  Series result = copy_of(history.last(history.size() - 1));
  const MatrixView before = history.values;
  Matrix& chi = result.values;
  if (parts == 1) {
    add_scaled(chi.col(0), before.col(0), -1);
    return result;
  }
  // Written out, since complex products check for NaN and do not vectorise.
  const Complex gain = 1.0 / (1.0 - daily_turn());
  for (std::size_t t = 0; t < chi.rows(); ++t) {
    const Complex move(chi(t, 0) - before(t, 0), before(t, 1) - chi(t, 1));
    chi(t, 0) = before(t, 0) + gain.real() * move.real() - gain.imag() * move.imag();
    chi(t, 1) = gain.real() * move.imag() + gain.imag() * move.real() - before(t, 1);
  }
  return result;
}

}  // namespace

Matrix driven_path(MatrixView orientation, Matrix excitation) {
  if (excitation.cols() == 1) {
    double ut1 = orientation.col(0).back();
    for (double& value : excitation.values()) value = ut1 += value;
    return excitation;
  }
  const Complex a = daily_turn();
  Complex p(orientation.col(0).back(), -orientation.col(1).back());
  for (std::size_t t = 0; t < excitation.rows(); ++t) {
    p = a * p + (1.0 - a) * Complex(excitation(t, 0), excitation(t, 1));
    excitation(t, 0) = p.real();
    excitation(t, 1) = -p.imag();
  }
  return excitation;
}

std::unique_ptr<Forecaster> on_excitation(std::size_t parts, std::size_t lookback,
                                          std::unique_ptr<Forecaster> forecaster) {
  const auto prepare = [parts](SeriesView history, Series& storage) {
    return (storage = drivers(history, parts)).view();
  };
  const auto use = [parts, lookback](const Model& model, SeriesView history, SeriesView known_future,
                                     std::size_t steps) {
    const SeriesView recent = history.last(lookback + 1);
    const Series known = known_future.size() == 0 ? Series{} : drivers(spliced(recent.last(1), known_future), parts);
    const Matrix excitation = model.forecast(drivers(recent, parts), known, steps);
    return driven_path(recent.values.col_range(0, parts), Matrix(excitation.view().col_range(0, parts)));
  };
  return wrapped(prepare, use, std::move(forecaster));
}

}  // namespace terracast::eop
