#include <atomic>
#include <cmath>
#include <thread>

#include "learners.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

constexpr std::size_t dimensions = 7;
constexpr std::size_t most_agents = 8;
/// A candidate is dropped if a short trial leaves it this far behind the fixed settings.
constexpr double tolerated_lag = 1.03;

/// Reads settings off a point in [-1, 1]. Sparrows are drawn to the origin, which so lies amid every range.
class Coordinates {
 public:
  explicit Coordinates(std::span<const double> point) : point_(point) {}
  double linear(double low, double high) { return std::lerp(low, high, (point_[used_++] + 1) / 2); }
  double logarithmic(double low, double high) { return std::exp(linear(std::log(low), std::log(high))); }
  int whole(double low, double high) { return static_cast<int>(std::lround(linear(low, high))); }
  int count(double low, double high) { return static_cast<int>(std::lround(logarithmic(low, high))); }
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::span<const double> point_;
  std::size_t used_ = 0;
};

Settings settings_at(Learner learner, Coordinates& at) {
  Settings settings{learner};
  if (learner == Learner::lightgbm) {
    settings.trees = {at.count(50, 1000), at.logarithmic(0.01, 0.3), at.count(4, 64),          at.whole(5, 60),
                      at.linear(0.5, 1),  at.linear(0.5, 1),         at.logarithmic(0.001, 10)};
  } else if (learner == Learner::lstm) {
    settings.network = {Architecture::lstm, at.whole(2, 14), at.count(8, 128), at.count(10, 150),
                        at.logarithmic(1e-4, 1e-2)};
  } else {
    settings.network = {
        Architecture::informer,     at.count(8, longest_window), 1 << at.whole(4, 6),    at.count(5, 40),
        at.logarithmic(1e-4, 5e-3), 2 * at.whole(1, 2),          default_informer.label, at.whole(1, 5),
        at.linear(0, 0.2)};
  }
  return settings;
}

std::string show(const Settings& settings) {
  const TreeOptions& t = settings.trees;
  const SequenceOptions& n = settings.network;
  if (settings.learner == Learner::lightgbm) {
    return fmt::format("{} trees, rate {:.2g}, {} leaves of {} rows, shares {:.2f} and {:.2f}, L2 {:.2g}", t.trees,
                       t.rate, t.leaves, t.rows_per_leaf, t.row_share, t.column_share, t.l2);
  }
  std::string common = fmt::format("width {}, window {}, rate {:.2g}, {} epochs", n.width, n.window, n.rate, n.epochs);
  if (settings.learner == Learner::lstm) return common;
  return fmt::format("{}, {} heads, sparsity {}, dropout {:.2f}", common, n.heads, n.sparsity, n.dropout);
}

/// Judges each candidate against the fixed settings alone, so that no result depends on the order of the candidates.
class Judge {
 public:
  Judge(Learner learner, const Cases& cases, std::uint64_t seed)
      : inputs_(cases.inputs(learner)),
        observed_(cases.observed()),
        seed_(seed),
        fixed_trial_(trial({learner})),
        fixed_rmse_(rmse({learner}, forward_folds)) {}

  [[nodiscard]] double fixed_rmse() const { return fixed_rmse_; }
  [[nodiscard]] std::size_t dropped() const { return dropped_; }

  double score(const Settings& settings) {
    const double lag = trial(settings) / fixed_trial_;
    if (lag <= tolerated_lag) return rmse(settings, forward_folds);
    ++dropped_;
    return lag * fixed_rmse_;
  }

 private:
  /// The first fold, with a third of the trees or epochs.
  [[nodiscard]] double trial(Settings settings) const {
    settings.trees.trees = (settings.trees.trees + 2) / 3;
    settings.network.epochs = (settings.network.epochs + 2) / 3;
    return rmse(settings, 1);
  }

  [[nodiscard]] double rmse(const Settings& settings, std::size_t folds) const {
    std::vector<double> errors;
    for (std::size_t fold = 0; fold < folds; ++fold)
      errors.append_range(predict_fold(settings, inputs_, observed_, fold, seed_));
    add_scaled(errors, std::span(observed_).subspan(fold_start(0, observed_.size()), errors.size()), -1);
    return root_mean_square(errors);
  }

  Matrix inputs_;
  std::vector<double> observed_;
  std::uint64_t seed_;
  double fixed_trial_;
  double fixed_rmse_;
  std::atomic<std::size_t> dropped_ = 0;
};

bool is_tunable(Learner learner) {
  return learner == Learner::lightgbm || learner == Learner::lstm || learner == Learner::informer;
}

Settings search(Learner learner, const Cases& cases, const FitOptions& options, const Context& context,
                const std::function<void()>& advance) {
  const auto seed = static_cast<std::uint64_t>(context.seed);
  const auto budget = static_cast<std::size_t>(options.tune);
  const auto at = [learner](std::span<const double> point) {
    Coordinates coordinates(point);
    return settings_at(learner, coordinates);
  };
  const std::array<double, dimensions> centre{};
  Coordinates counter(centre);
  settings_at(learner, counter);
  Judge judge(learner, cases, seed);
  const Problem problem{std::vector(counter.used(), -1.0), std::vector(counter.used(), 1.0),
                        [&](std::span<const double> point) {
                          const double score = judge.score(at(point));
                          advance();
                          return score;
                        }};
  const std::size_t agents = std::clamp(budget / 3, 3UZ, most_agents);
  const Optimum best = optimizer_named(options.optimizer)
                           .minimize(problem, {agents, (budget + agents - 1) / agents, budget, seed, context.threads});
  const bool improved = best.value < judge.fixed_rmse();
  const Settings chosen = improved ? at(best.point) : Settings{learner};
  context.notice("{}: tried {} settings, {} stopped early; RMSE on the forward folds {:.2f}, fixed settings {:.2f}; {}",
                 name_of(learner), best.evaluations, judge.dropped(), improved ? best.value : judge.fixed_rmse(),
                 judge.fixed_rmse(), show(chosen));
  return chosen;
}

}  // namespace

std::vector<Settings> tune(std::span<const Learner> learners, const Cases& cases, const FitOptions& options,
                           const Context& context) {
  const auto total = static_cast<double>(options.tune * std::ranges::count_if(learners, is_tunable));
  std::atomic<int> done = 0;
  const auto advance = [&, caller = std::this_thread::get_id()] {
    const double fraction = ++done / (total + 1);
    if (context.on_progress && std::this_thread::get_id() == caller) context.on_progress(fraction);
  };
  // Notices wait for the bar to clear.
  std::vector<std::string> notices;
  Context held = context;
  held.on_notice = [&](const std::string& text) { notices.push_back(text); };
  std::vector<Settings> settings;
  for (const Learner learner : learners) {
    settings.push_back(options.tune > 0 && is_tunable(learner) ? search(learner, cases, options, held, advance)
                                                               : Settings{learner});
  }
  if (context.on_progress && total > 0) context.on_progress(1);
  for (const std::string& text : notices) context.notice("{}", text);
  return settings;
}

}  // namespace terracast::ozone
