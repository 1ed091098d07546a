#include "liouville.hpp"

#include <complex>
#include <numbers>

namespace terracast::eop {
namespace {

using Complex = std::complex<double>;

constexpr double chandler_period = 433;  // Days.
// Chosen on cutoffs of 2008-2018. The damping is empirical, and stronger than the Earth's own.
constexpr double quality_factor = 25;

Complex daily_turn() {
  return std::exp(2 * std::numbers::pi / chandler_period * Complex(-1 / (2 * quality_factor), 1));
}

Complex pole_at(MatrixView pole, std::size_t row) { return {pole(row, 0), -pole(row, 1)}; }

}  // namespace

Matrix excitation_of(MatrixView orientation) {
  Matrix chi(orientation.rows() - 1, orientation.cols());
  if (chi.cols() == 1) {
    for (std::size_t t = 0; t < chi.rows(); ++t) chi(t, 0) = orientation(t + 1, 0) - orientation(t, 0);
    return chi;
  }
  const Complex a = daily_turn();
  const Complex now = 1.0 / (1.0 - a);
  const Complex before = a * now;
  for (std::size_t t = 0; t < chi.rows(); ++t) {
    const Complex value = now * pole_at(orientation, t + 1) - before * pole_at(orientation, t);
    chi(t, 0) = value.real();
    chi(t, 1) = value.imag();
  }
  return chi;
}

Matrix driven_path(MatrixView orientation, Matrix excitation) {
  if (excitation.cols() == 1) {
    double ut1 = orientation.col(0).back();
    for (double& value : excitation.values()) value = ut1 += value;
    return excitation;
  }
  const Complex a = daily_turn();
  Complex p = pole_at(orientation, orientation.rows() - 1);
  for (std::size_t t = 0; t < excitation.rows(); ++t) {
    p = a * p + (1.0 - a) * Complex(excitation(t, 0), excitation(t, 1));
    excitation(t, 0) = p.real();
    excitation(t, 1) = -p.imag();
  }
  return excitation;
}

}  // namespace terracast::eop
