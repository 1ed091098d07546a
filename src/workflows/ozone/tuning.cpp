#include "tuning.hpp"

#include <atomic>
#include <thread>

#include "terracast/core/vectorized.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

constexpr std::size_t most_agents = 8;
/// A candidate is dropped if a short trial leaves it this far behind the fixed settings.
constexpr double tolerated_lag = 1.03;

/// Judges each candidate against the fixed settings alone, so that no result depends on the order of the candidates.
class Judge {
 public:
  Judge(const Learner& learner, const Cases& cases, const Settings& fixed)
      : learner_(&learner),
        cases_(&cases),
        inputs_(cases.inputs(learner)),
        fixed_trial_(trial(fixed)),
        fixed_rmse_(rmse(fixed, fold_count(learner))) {}

  [[nodiscard]] double fixed_rmse() const { return fixed_rmse_; }
  [[nodiscard]] std::size_t dropped() const { return dropped_; }

  double score(const Settings& settings) {
    const double lag = trial(settings) / fixed_trial_;
    if (lag <= tolerated_lag) return rmse(settings, fold_count(*learner_));
    ++dropped_;
    return lag * fixed_rmse_;
  }

 private:
  [[nodiscard]] double trial(Settings settings) const {
    settings.is_trial = true;
    return rmse(settings, 1);
  }

  [[nodiscard]] double rmse(const Settings& settings, std::size_t folds) const {
    std::vector<double> errors;
    for (std::size_t fold = 0; fold < folds; ++fold)
      errors.append_range(predict_fold(*learner_, settings, *cases_, inputs_, fold));
    const std::size_t first = first_predicted(*cases_);
    add_scaled(errors, cases_->part(first, first + errors.size()).observed(), -1);
    return root_mean_square(errors);
  }

  const Learner* learner_;
  const Cases* cases_;
  Matrix inputs_;
  double fixed_trial_;
  double fixed_rmse_;
  std::atomic<std::size_t> dropped_ = 0;
};

Settings search(const Learner& learner, const Settings& fixed, const Cases& cases, const FitOptions& options,
                const Context& context, const std::function<void()>& advance) {
  const auto budget = static_cast<std::size_t>(options.tune);
  const auto at = [&](std::span<const double> point) {
    return Settings{fixed.seed, fixed.threads, {std::from_range, point}};
  };
  Judge judge(learner, cases, fixed);
  const Problem problem{std::vector(learner.dimensions, -1.0), std::vector(learner.dimensions, 1.0),
                        [&](std::span<const double> point) {
                          const double score = judge.score(at(point));
                          advance();
                          return score;
                        }};
  const std::size_t agents = std::clamp(budget / 3, 3UZ, most_agents);
  const Optimum best =
      optimizer_named(options.optimizer)
          .minimize(problem, {agents, (budget + agents - 1) / agents, budget, fixed.seed, context.threads});
  const bool improved = best.value < judge.fixed_rmse();
  Settings chosen = improved ? at(best.point) : fixed;
  context.notice("{}: tried {} settings, {} stopped early; RMSE on the forward folds {:.2f}, fixed settings {:.2f}; {}",
                 learner.name, best.evaluations, judge.dropped(), improved ? best.value : judge.fixed_rmse(),
                 judge.fixed_rmse(), learner.show(chosen));
  return chosen;
}

}  // namespace

std::vector<Settings> tune(std::span<const Learner* const> learners, const Cases& cases, const FitOptions& options,
                           const Context& context) {
  const auto is_tuned = [&](const Learner* learner) { return options.tune > 0 && learner->dimensions > 0; };
  const auto total = static_cast<double>(options.tune * std::ranges::count_if(learners, is_tuned));
  std::atomic<int> done = 0;
  const auto advance = [&, caller = std::this_thread::get_id()] {
    const double fraction = ++done / (total + 1);
    if (context.on_progress && std::this_thread::get_id() == caller) context.on_progress(fraction);
  };
  // Notices wait for the bar to clear.
  std::vector<std::string> notices;
  Context held = context;
  held.on_notice = [&](const std::string& text) { notices.push_back(text); };
  const Settings fixed{static_cast<std::uint64_t>(context.seed), context.threads};
  std::vector<Settings> settings;
  for (const Learner* learner : learners)
    settings.push_back(is_tuned(learner) ? search(*learner, fixed, cases, options, held, advance) : fixed);
  if (context.on_progress && total > 0) context.on_progress(1);
  for (const std::string& text : notices) context.notice("{}", text);
  return settings;
}

}  // namespace terracast::ozone
