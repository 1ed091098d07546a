#include "wobble_fit.hpp"

#include <array>
#include <cmath>

#include "seasonal_fit.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/harmonics.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/optim/pso.hpp"

namespace terracast::eop {
namespace {

constexpr std::array periods{433.0, 365.24, 182.62};  // Days.
constexpr SeasonalFit::Settings wobbles{.periods = periods, .has_line = true};

// The paper's swarm. It leaves open the factor's range and the "recent error" to minimise; those are our choices.
constexpr std::size_t recent_days = 30;
constexpr PsoOptions swarm{
    .inertia = 0.9, .own_pull = 0.1, .swarm_pull = 0.1, .speed_limit = 0.08 / (1 - least_forgetting_factor)};
constexpr std::size_t particles = 25;
constexpr std::size_t iterations = 40;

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
  /// @param earlier_days  factored for all days of `pole` but the last.
  LastDay(const LeastSquares& earlier_days, MatrixView pole)
      : coefficients_(earlier_days.solve(pole.row_range(0, pole.rows() - 1))), residual_(pole.last_rows(recent_days)) {
    const Matrix design = harmonic_design(periods, static_cast<double>(pole.rows() - recent_days), recent_days);
    gain_ = earlier_days.covariance_times(transposed(design.view().last_rows(1)));
    response_ = product(design, gain_);
    add_product(residual_, design, coefficients_, -1);
  }

  [[nodiscard]] Problem problem(std::size_t axis) const {
    return {{least_forgetting_factor}, {1}, [*this, axis](std::span<const double> lambda) {
              return mean_absolute_rest(residual_.col(axis), response_.values(), step(axis, lambda[0]));
            }};
  }

  /// The coefficients after the update.
  [[nodiscard]] Matrix absorbed(const Optimizer& optimizer, std::uint64_t seed) const {
    Matrix coefficients = coefficients_;
    for (std::size_t axis = 0; axis < coefficients.cols(); ++axis) {
      const Optimum best = optimizer.minimize(
          problem(axis), {.agents = particles, .iterations = iterations, .seed = derive_seed(seed, axis)});
      add_scaled(coefficients.col(axis), gain_.values(), step(axis, best.point[0]));
    }
    return coefficients;
  }

 private:
  [[nodiscard]] double step(std::size_t axis, double lambda) const {
    return residual_.col(axis).back() / (lambda + response_.values().back());
  }

  Matrix coefficients_;
  Matrix residual_;
  Matrix gain_;
  Matrix response_;
};

}  // namespace

std::vector<Problem> forgetting_problems(SeriesView pole) {
  const LastDay last(SeasonalFit(wobbles, pole.size() - 1).solver(), pole.values);
  return {last.problem(0), last.problem(1)};
}

TrendFit least_squares_wobbles(const MethodSettings& settings) { return SeasonalFit(wobbles, settings.window); }

TrendFit pso_ffrls_wobbles(const MethodSettings& settings) {
  return [fit = SeasonalFit(wobbles, settings.window - 1), seed = settings.seed,
          optimizer = std::string(settings.optimizer)](SeriesView pole) {
    const LastDay last(fit.for_rows(pole.size() - 1).solver(), pole.values);
    const auto cutoff = static_cast<std::uint64_t>(pole.end().time_since_epoch().count());
    const Pso published(swarm);
    return Trend(periods, pole.start,
                 last.absorbed(optimizer == "pso" ? published : optimizer_named(optimizer), derive_seed(seed, cutoff)));
  };
}

}  // namespace terracast::eop
