#pragma once

#include "terracast/optim/optimizer.hpp"

namespace terracast {

/// The defaults are the constriction values of Clerc and Kennedy (2002, doi:10.1109/4235.985692).
struct PsoOptions {
  double inertia = 0.7298;
  double final_inertia = inertia;  ///< The inertia moves linearly to this.
  double own_pull = 1.49618;       ///< c1, towards a particle's own best point.
  double swarm_pull = 1.49618;     ///< c2, towards the swarm's.
  double speed_limit = 0.2;        ///< Per iteration, as a fraction of the box's width.
};

/// Particle swarm optimisation (Kennedy and Eberhart 1995, doi:10.1109/ICNN.1995.488968).
/// Particles start at rest and stop at a wall. Each iteration costs one evaluation per agent.
class Pso final : public Optimizer {
 public:
  explicit Pso(PsoOptions options = {}) : options_(options) {}
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;

 private:
  PsoOptions options_;
};

}  // namespace terracast
