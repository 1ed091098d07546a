#include <algorithm>
#include <map>

#include "columns.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/evaluate/folds.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/stats/hypothesis.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::velocity {
namespace {

/// One fold of one network.
struct Split {
  Network fitting;
  Network check;
};

std::vector<std::size_t> folds_of(const Network& network, const EvaluateOptions& options, const Context& context) {
  const auto folds = static_cast<std::size_t>(options.folds);
  if (folds > network.stations.size()) {
    throw InputError("--folds: {} is more than the {} stations", folds, network.stations.size());
  }
  if (options.fold >= options.folds) throw InputError("--fold: the folds are 0 to {}", folds - 1);
  if (!options.blocks_km) {
    std::vector<std::size_t> fold_of = network.values_of(&Station::row);
    for (std::size_t& fold : fold_of) fold %= folds;
    return fold_of;
  }
  return block_folds(network.values_of(&Station::lon), network.values_of(&Station::lat), *options.blocks_km, folds,
                     static_cast<std::uint64_t>(context.seed));
}

class CrossValidation {
 public:
  CrossValidation(const Network& network, const EvaluateOptions& options, const Context& context,
                  Evaluation& evaluation)
      : network_(&network),
        options_(&options),
        context_{.threads = context.threads, .seed = context.seed},
        fold_of_(folds_of(network, options, context)),
        first_site_(evaluation.sites.size()) {
    for (std::size_t i = 0; i < fold_of_.size(); ++i) {
      const Station& s = network.stations[i];
      evaluation.sites.push_back({s.name, static_cast<double>(s.row), static_cast<double>(fold_of_[i]), s.lon, s.lat});
      index_of_row_[s.row] = i;
    }
  }

  /// Adds the trials of the held-out stations to `checks`. Each station's mean fitted value, over the folds that used
  /// it, goes to `fits`.
  void run(const Method& method, Evaluation& checks, Evaluation& fits) const {
    std::vector<Estimate> held_out(fold_of_.size());
    std::vector<std::vector<Pair>> fitted(static_cast<std::size_t>(options_->folds));
    each_fold([&](std::size_t fold, const Split& split) {
      const auto field = method.fit(split.fitting, options_->settings, context_);
      scatter(field->at(split.check.frames(), {.errors = true}, context_.threads), split.check, held_out);
      fitted[fold].assign(fold_of_.size(), {missing, missing});
      for (std::size_t i = 0; const Estimate& estimate : field->at(split.fitting.frames(), {}, context_.threads)) {
        fitted[fold][index_of_row_.at(split.fitting.stations[i++].row)] = estimate.velocity;
      }
    });
    add_trials(std::string(method.name), held_out, checks);
    for (std::size_t c = 0; c < network_->components; ++c) {
      Trial& trial =
          fits.trials.emplace_back(std::string(method.name), std::string(component_names(*network_)[c].velocity));
      for (std::size_t i = 0; i < fold_of_.size(); ++i) {
        std::vector<double> values;
        for (const auto& of_fold : fitted) {
          if (!of_fold.empty() && !std::isnan(of_fold[i][c])) values.push_back(of_fold[i][c]);
        }
        if (!values.empty()) {
          trial.predictions.push_back({.observed = network_->stations[i].velocity[c], .value = mean(values)});
        }
      }
    }
  }

  void run_with_answers(const Method& method, Evaluation& checks) const {
    std::vector<Estimate> held_out(fold_of_.size());
    each_fold([&](std::size_t /*fold*/, const Split& split) {
      scatter(method.with_answers(split.fitting, split.check, options_->settings, context_), split.check, held_out);
    });
    add_trials(fmt::format("{} (look-ahead)", method.name), held_out, checks);
  }

 private:
  [[nodiscard]] bool is_scored(std::size_t fold) const {
    return !options_->fold || std::cmp_equal(*options_->fold, fold);
  }

  void each_fold(const std::function<void(std::size_t, const Split&)>& task) const {
    parallel_for(options_->fold ? 1 : static_cast<std::size_t>(options_->folds), context_.threads,
                 [&](std::size_t turn) {
                   const std::size_t fold = options_->fold ? static_cast<std::size_t>(*options_->fold) : turn;
                   Split split{{{}, network_->components}, {{}, network_->components}};
                   for (std::size_t i = 0; i < fold_of_.size(); ++i) {
                     (fold_of_[i] == fold ? split.check : split.fitting).stations.push_back(network_->stations[i]);
                   }
                   if (split.fitting.stations.size() < fewest_stations) {
                     throw InputError("fold {} leaves fewer than {} stations to fit", fold, fewest_stations);
                   }
                   split.fitting = in_fitting_order(std::move(split.fitting));
                   task(fold, split);
                 });
  }

  void scatter(const std::vector<Estimate>& estimates, const Network& check, std::vector<Estimate>& all) const {
    for (std::size_t i = 0; i < estimates.size(); ++i) all[index_of_row_.at(check.stations[i].row)] = estimates[i];
  }

  void add_trials(const std::string& label, const std::vector<Estimate>& estimates, Evaluation& evaluation) const {
    const double critical = normal_critical(options_->level);
    for (std::size_t c = 0; c < network_->components; ++c) {
      Trial& trial = evaluation.trials.emplace_back(label, std::string(component_names(*network_)[c].velocity));
      for (std::size_t i = 0; i < estimates.size(); ++i) {
        if (!is_scored(fold_of_[i])) continue;
        const Station& station = network_->stations[i];
        const double value = estimates[i].velocity[c];
        const double half_width = critical * observation_error(estimates[i], c, station.sigma[c]);
        trial.predictions.push_back({.site = static_cast<std::uint32_t>(first_site_ + i),
                                     .observed = station.velocity[c],
                                     .value = value,
                                     .lo = value - half_width,
                                     .hi = value + half_width});
      }
    }
  }

  const Network* network_;
  const EvaluateOptions* options_;
  Context context_;  ///< Silent, since folds run on other threads.
  std::vector<std::size_t> fold_of_;
  std::size_t first_site_;
  std::map<std::size_t, std::size_t> index_of_row_;
};

/// With a trial `horizontal` after each `vn`, which pools it with the `ve` before.
Evaluation with_pooled(const Evaluation& evaluation) {
  Evaluation result;
  for (const Trial& trial : evaluation.trials) {
    result.trials.push_back(trial);
    if (trial.variable != "vn") continue;
    Trial pooled = result.trials[result.trials.size() - 2];
    pooled.variable = "horizontal";
    pooled.predictions.append_range(trial.predictions);
    result.trials.push_back(std::move(pooled));
  }
  return result;
}

/// The paper's statistics of one set of residuals. The trimmed test drops those beyond three standard deviations.
void add_statistics(TableBuilder& table, const std::string& prefix, std::span<const Prediction> predictions) {
  std::vector<double> observed;
  std::vector<double> values;
  std::vector<double> errors;
  for (const Prediction& p : predictions) {
    observed.push_back(p.observed);
    values.push_back(p.value);
    errors.push_back(p.value - p.observed);
  }
  if (!prefix.empty()) table.number(prefix + "rmse", root_mean_square(errors), 4);
  const MeanTest all = t_test(errors);
  const double limit = 3 * std::sqrt(variance(errors));
  std::erase_if(errors, [&](double error) { return std::abs(error - all.mean) > limit; });
  table.number(prefix + "correlation", correlation(observed, values), 4).number(prefix + "t", all.t, 3);
  table.number(prefix + "t_p", all.p, 4).number(prefix + "trimmed_t_p", t_test(errors).p, 4);
}

Table scores_of(const Evaluation& checks, const Evaluation& fits) {
  Table scores = score_table(checks, {.baseline = std::string(baseline), .unit = "mm/yr"});
  TableBuilder more;
  for (const Trial& trial : checks.trials) {
    const auto fit = std::ranges::find_if(
        fits.trials, [&](const Trial& t) { return t.method == trial.method && t.variable == trial.variable; });
    add_statistics(more.row(), "", trial.predictions);
    add_statistics(more, "fit_", fit == fits.trials.end() ? std::span<const Prediction>{} : fit->predictions);
  }
  scores.columns.append_range(more.finish().columns);
  return scores;
}

}  // namespace

Results evaluate(const Table& stations, const EvaluateOptions& options, const Context& context) {
  check_options(options);
  Evaluation checks{.sites = {}, .trials = {}};
  Evaluation fits;
  for (const Network& network : networks_of(stations, context)) {
    const CrossValidation validation(network, options, context, checks);
    for (const Method* method :
         methods_to_evaluate(methods(), options.methods, baseline, options.as_published, &Method::with_answers)) {
      validation.run(*method, checks, fits);
      if (options.as_published && method->with_answers != nullptr) validation.run_with_answers(*method, checks);
    }
  }
  if (options.as_published) {
    context.notice("the look-ahead rows use the check stations' own velocities; they are no prediction");
  }
  Table scores = scores_of(with_pooled(checks), with_pooled(fits));
  return {std::move(checks), std::move(scores)};
}

}  // namespace terracast::velocity
