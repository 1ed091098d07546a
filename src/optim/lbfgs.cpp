#include "terracast/optim/lbfgs.hpp"

#include <nlopt.h>

#include <exception>
#include <limits>
#include <memory>
#include <new>

namespace terracast {
namespace {

/// Keeps the best point itself, since a line search that fails or runs out of evaluations need not end on it.
struct Descent {
  const SmoothObjective* objective;
  nlopt_opt optimizer;
  std::vector<double> best;
  double least = std::numeric_limits<double>::infinity();
  std::exception_ptr error{};
};

double evaluate(unsigned size, const double* x, double* gradient, void* state) {
  Descent& descent = *static_cast<Descent*>(state);
  try {
    const std::span point(x, size);
    const double value = (*descent.objective)(point, {gradient, size});
    if (value < descent.least) {
      descent.least = value;
      descent.best.assign(point.begin(), point.end());
    }
    return value;
  } catch (...) {  // An exception must not cross NLopt's C frames.
    descent.error = std::current_exception();
    nlopt_force_stop(descent.optimizer);
    return descent.least;
  }
}

}  // namespace

std::vector<double> minimize_lbfgs(const SmoothObjective& objective, std::vector<double> start,
                                   std::span<const double> lower, std::span<const double> upper,
                                   const DescentOptions& options) {
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer(
      nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(start.size())), nlopt_destroy);
  if (!optimizer) throw std::bad_alloc();
  Descent descent{&objective, optimizer.get(), start};
  nlopt_set_min_objective(optimizer.get(), evaluate, &descent);
  nlopt_set_lower_bounds(optimizer.get(), lower.data());
  nlopt_set_upper_bounds(optimizer.get(), upper.data());
  nlopt_set_maxeval(optimizer.get(), options.most_evaluations);
  nlopt_set_ftol_abs(optimizer.get(), options.tolerance);
  nlopt_set_vector_storage(optimizer.get(), 10);
  double value = 0;
  if (nlopt_optimize(optimizer.get(), start.data(), &value) == NLOPT_OUT_OF_MEMORY) throw std::bad_alloc();
  if (descent.error) std::rethrow_exception(descent.error);
  return descent.best;
}

}  // namespace terracast
