#include "harmonic_trend.hpp"

#include <array>
#include <cmath>

#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/optim/pso.hpp"
#include "terracast/stats/least_squares.hpp"

namespace terracast::eop {
namespace {

constexpr std::array periods{433.0, 365.24, 182.62};  // Days.
constexpr std::size_t residual_memory = 64;           // Days; no residual model looks further back.

// The paper's swarm. It leaves open the factor's range and the "recent error" to minimise; those are our choices.

constexpr std::size_t recent_days = 30;
constexpr PsoOptions swarm{
    .inertia = 0.9, .own_pull = 0.1, .swarm_pull = 0.1, .speed_limit = 0.08 / (1 - least_forgetting_factor)};
constexpr std::size_t particles = 25;
constexpr std::size_t iterations = 40;

/// The design for one length of history, factored.
struct Basis {
  Matrix design;
  LeastSquares solver;

  Basis(std::size_t days, std::size_t left_out)
      : design(harmonic_design(periods, 0, days)), solver(design.view().row_range(0, days - left_out)) {}
};

TERRACAST_VECTORIZED double mean_absolute_rest(std::span<const double> residual, std::span<const double> response,
                                               double step) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t t = 0; t < recent_days; ++t) sum += std::abs(residual[t] - step * response[t]);
  return sum / recent_days;
}

/// Absorbs the last day, with design row g: b += P g (y - g'b) / (lambda + g'P g), where P = (A'A)^-1.
class LastDay {
 public:
  LastDay(const Basis& basis, MatrixView pole, const Matrix& coefficients)
      : gain_(basis.solver.covariance_times(transposed(basis.design.view().last_rows(1)))),
        response_(product(basis.design.view().last_rows(recent_days), gain_)),
        residual_(pole.last_rows(recent_days)) {
    add_product(residual_, basis.design.view().last_rows(recent_days), coefficients, -1);
  }

  [[nodiscard]] Problem problem(std::size_t axis) const {
    return {{least_forgetting_factor}, {1}, [*this, axis](std::span<const double> lambda) {
              return mean_absolute_rest(residual_.col(axis), response_.values(), step(axis, lambda[0]));
            }};
  }

  void absorb(const Optimizer& optimizer, std::uint64_t seed, Matrix& coefficients) const {
    for (std::size_t axis = 0; axis < coefficients.cols(); ++axis) {
      const Optimum best = optimizer.minimize(
          problem(axis), {.agents = particles, .iterations = iterations, .seed = derive_seed(seed, axis)});
      add_scaled(coefficients.col(axis), gain_.values(), step(axis, best.point[0]));
    }
  }

 private:
  [[nodiscard]] double step(std::size_t axis, double lambda) const {
    return residual_.col(axis).back() / (lambda + response_.values().back());
  }

  Matrix gain_;
  Matrix response_;
  Matrix residual_;
};

class TrendModel final : public Model {
 public:
  TrendModel(Time start, Matrix coefficients, std::unique_ptr<Model> of_residual)
      : start_(start), coefficients_(std::move(coefficients)), of_residual_(std::move(of_residual)) {}

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    Series residual = copy_of(history.last(residual_memory));
    const std::size_t known = residual.values.rows();
    const Matrix design = harmonic_design(periods, to_mjd(residual.start) - to_mjd(start_), known + steps);
    add_product(residual.values, design.view().row_range(0, known), coefficients_, -1);
    Matrix result = of_residual_->forecast(residual, known_future, steps);
    add_product(result, design.view().last_rows(steps), coefficients_);
    return result;
  }

 private:
  Time start_;
  Matrix coefficients_;
  std::unique_ptr<Model> of_residual_;
};

class HarmonicTrend final : public Forecaster {
 public:
  HarmonicTrend(const MethodSettings& settings, TrendFit fit, std::unique_ptr<Forecaster> of_residual)
      : seed_(settings.seed),
        optimizer_(settings.optimizer),
        left_out_(fit == TrendFit::pso_ffrls ? 1 : 0),
        full_window_(settings.window, left_out_),
        of_residual_(std::move(of_residual)) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    if (history.size() == full_window_.design.rows()) return fit(history, full_window_);
    return fit(history, Basis(history.size(), left_out_));
  }

 private:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history, const Basis& basis) const {
    Matrix coefficients = basis.solver.solve(history.values.row_range(0, history.size() - left_out_));
    if (left_out_ > 0) {
      const auto cutoff = static_cast<std::uint64_t>(history.end().time_since_epoch().count());
      const Pso published(swarm);
      LastDay(basis, history.values, coefficients)
          .absorb(optimizer_ == "pso" ? published : optimizer_named(optimizer_), derive_seed(seed_, cutoff),
                  coefficients);
    }
    Series residual = copy_of(history);
    add_product(residual.values, basis.design, coefficients, -1);
    return std::make_unique<TrendModel>(history.start, std::move(coefficients), of_residual_->fit(residual));
  }

  std::uint64_t seed_;
  std::string optimizer_;
  std::size_t left_out_;  ///< Days at the end that least squares leaves to the recursive update.
  Basis full_window_;
  std::unique_ptr<Forecaster> of_residual_;
};

}  // namespace

std::vector<Problem> forgetting_problems(SeriesView pole) {
  const Basis basis(pole.size(), 1);
  const LastDay last(basis, pole.values, basis.solver.solve(pole.values.row_range(0, pole.size() - 1)));
  return {last.problem(0), last.problem(1)};
}

std::unique_ptr<Forecaster> harmonic_trend(const MethodSettings& settings, TrendFit fit,
                                           std::unique_ptr<Forecaster> of_residual) {
  return std::make_unique<HarmonicTrend>(settings, fit, std::move(of_residual));
}

}  // namespace terracast::eop
