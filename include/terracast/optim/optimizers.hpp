#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "terracast/optim/optimizer.hpp"

/// The population optimisers beside PSO. Each follows its authors' program, oddities included. IVYA, EGO and sparrow
/// search are drawn to the origin, so judge them only on problems whose answer lies elsewhere.
namespace terracast {

/// Blood-sucking leech optimiser (Bai et al. 2024, doi:10.1016/j.advengsoft.2024.103696). One evaluation per agent and
/// iteration. It borrows one coordinate for another, which suits boxes whose coordinates share a scale.
class Bslo final : public Optimizer {
 public:
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;
};

/// Artemisinin optimisation (Yuan et al. 2024, doi:10.1016/j.displa.2024.102740). One evaluation per agent and
/// iteration, each seen by the next, so it uses one thread. It needs three agents.
class Ao final : public Optimizer {
 public:
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;
};

/// Ivy algorithm (Ghasemi et al. 2024, doi:10.1016/j.knosys.2024.111850). One evaluation per agent and iteration.
/// It assumes a positive objective.
class Ivya final : public Optimizer {
 public:
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;
};

/// Eel and grouper optimiser (Mohammadzadeh and Mirjalili 2024, doi:10.1007/s10586-024-04545-w). Two evaluations per
/// agent and iteration, each seen by the next, so it uses one thread.
class Ego final : public Optimizer {
 public:
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;
};

/// Sparrow search (Xue and Shen 2020, doi:10.1080/21642583.2019.1708830). 1.2 evaluations per agent and iteration.
class Sparrow final : public Optimizer {
 public:
  [[nodiscard]] Optimum minimize(const Problem& problem, const SearchOptions& options) const override;
};

/// `pso`, `bslo`, `ao`, `ivya`, `ego` and `sparrow`.
[[nodiscard]] std::vector<std::string> optimizer_names();
/// With its default constants. @throws InputError for an unknown name.
[[nodiscard]] const Optimizer& optimizer_named(std::string_view name);

}  // namespace terracast
