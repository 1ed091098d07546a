#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

#include "ahead.hpp"
#include "background.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast::ztd {
namespace {

constexpr std::size_t most_training_scored = 1U << 20U;  // Per fold; beyond this, evenly spaced stretches are scored.

/// What one method did at each station.
struct Outcome {
  std::string label;
  std::vector<Score> test;
  std::vector<Score> training;
  std::vector<std::vector<Prediction>> predictions;

  Outcome(std::string name, std::size_t stations)
      : label(std::move(name)), test(stations), training(stations), predictions(stations) {}
};

/// Some stations' readings within a period, to be predicted.
struct Selection {
  std::vector<std::size_t> stations;
  Period period;
};

/// What a model did in one stretch of time, at each station of a selection.
struct Stretch {
  std::vector<Score> scores;
  std::vector<std::vector<Prediction>> predictions;
  std::vector<std::size_t> screened;  ///< By fitting station.
};

class Experiment {
 public:
  Experiment(std::span<const Record> records, const EvaluateOptions& options, const Context& context)
      : records_(records),
        options_(&options),
        context_{.threads = context.threads, .seed = context.seed},
        folds_(options.common.train ? 1 : static_cast<std::size_t>(options.folds.value_or(5))),
        end_(training_end(records, options.common)),
        screened_(records.size()) {
    if (folds_ > records.size()) {
      throw InputError("{} folds are more than the {}; score by time with --train or --leads", folds_,
                       count_of(records.size(), "station"));
    }
  }

  /// With a time split, all stations are tested after it. Otherwise those of each fold are, by rank of name.
  [[nodiscard]] double fold_of(std::size_t station) const {
    return folds_ == 1 ? missing : static_cast<double>(station % folds_);
  }
  [[nodiscard]] const std::vector<std::size_t>& screened() const { return screened_; }

  /// Methods run side by side, so that a quick one fills the time that a slow one's last fold leaves.
  [[nodiscard]] std::vector<Outcome> run(std::span<const Method* const> methods, const Gpt3Source& gpt3) {
    std::map<std::string_view, Background> backgrounds;
    for (const Method* method : methods) {
      if (method->in_space == nullptr)
        throw InputError("{} only forecasts a station's own delay; add --leads", method->name);
      const std::string_view base = base_of(*method, options_->common);
      if (!backgrounds.contains(base))
        backgrounds.try_emplace(base, records_, climatology_named(base, gpt3), context_.threads);
    }
    std::vector<std::vector<Outcome>> outcomes(methods.size());
    parallel_for(methods.size(), context_.threads, [&](std::size_t i) {
      outcomes[i] = run(*methods[i], backgrounds.at(base_of(*methods[i], options_->common)));
    });
    return {std::from_range, outcomes | std::views::join | std::views::as_rvalue};
  }

 private:
  enum class Use : std::uint8_t { test, training, with_answers };

  std::vector<Outcome> run(const Method& method, const Background& background) {
    const bool look_ahead = options_->as_published && method.look_ahead != nullptr;
    std::vector of_fold(folds_, Outcome(std::string(method.name), records_.size()));
    std::vector peeking(folds_, Outcome(fmt::format("{} (look-ahead)", method.name), records_.size()));
    std::vector screened(folds_, std::vector<std::size_t>(records_.size()));
    parallel_for(folds_, context_.threads, [&](std::size_t fold) {
      const auto [first, last] = time_span(records_);
      Selection fitted{{}, {first, std::min(last, end_ - Duration{1})}};
      Selection tested{{}, {folds_ == 1 ? end_ : first, last}};
      if (options_->test) {
        tested.period = {std::max(tested.period.from, options_->test->from), std::min(last, options_->test->to)};
      }
      for (std::size_t s = fold; s < records_.size(); s += folds_) tested.stations.push_back(s);
      auto stations =
          background.before(end_, [&](std::size_t s) { return folds_ == 1 || s % folds_ != fold; }, fitted.stations);
      const auto model = method.in_space(
          std::move(stations), {background.climatology().typical_error(), options_->common.optimizer}, context_);

      const std::vector<std::size_t> counts = predict(*model, background, tested, Use::test, of_fold[fold]);
      for (std::size_t i = 0; i < counts.size(); ++i) screened[fold][fitted.stations[i]] = counts[i];
      predict(*model, background, fitted, Use::training, of_fold[fold]);
      if (look_ahead) predict(*model, background, tested, Use::with_answers, peeking[fold]);
    });
    const std::scoped_lock lock(counting_);
    for (const auto& counts : screened) std::ranges::transform(screened_, counts, screened_.begin(), std::plus{});
    std::vector<Outcome> outcomes;
    outcomes.push_back(joined(std::move(of_fold)));
    if (look_ahead) outcomes.push_back(joined(std::move(peeking)));
    return outcomes;
  }

  static Outcome joined(std::vector<Outcome> folds) {
    Outcome all(folds.front().label, folds.front().test.size());
    for (Outcome& fold : folds) {
      for (std::size_t s = 0; s < all.test.size(); ++s) {
        all.test[s] += fold.test[s];
        all.training[s] += fold.training[s];
        if (!fold.predictions[s].empty()) all.predictions[s] = std::move(fold.predictions[s]);
      }
    }
    return all;
  }

  /// Goes through the period in stretches, which bound the memory and give work to a thread that has no fold left.
  /// Returns the counts of screened epochs.
  std::vector<std::size_t> predict(const ResidualModel& model, const Background& background, const Selection& selection,
                                   Use use, Outcome& outcome) const {
    const auto [from, to] = selection.period;
    if (from > to) return {};
    std::size_t readings = 0;
    for (const std::size_t s : selection.stations) readings += records_[s].times.size();
    // A model prepares its sites anew for each stretch, so it should get many epochs of them.
    const auto at_once = std::clamp<std::size_t>(128 * selection.stations.size(), 1U << 14U, 1U << 18U);
    const Duration length = (to - from) / static_cast<Duration::rep>(readings / at_once + 1) + Duration{1};
    const Duration stride =
        static_cast<Duration::rep>(use == Use::training ? readings / most_training_scored + 1 : 1) * length;
    std::vector<Stretch> stretches(static_cast<std::size_t>((to - from) / stride) + 1);
    parallel_for(stretches.size(), context_.threads, [&](std::size_t i) {
      const Time first = from + static_cast<Duration::rep>(i) * stride;
      stretches[i] = predict_stretch(model, background,
                                     {selection.stations, {first, std::min(first + length - Duration{1}, to)}}, use);
    });
    std::vector<std::size_t> screened(stretches.front().screened.size());
    for (Stretch& stretch : stretches) {
      for (std::size_t site = 0; const std::size_t s : selection.stations) {
        (use == Use::training ? outcome.training : outcome.test)[s] += stretch.scores[site];
        outcome.predictions[s].append_range(std::exchange(stretch.predictions[site++], std::vector<Prediction>()));
      }
      std::ranges::transform(screened, stretch.screened, screened.begin(), std::plus{});
    }
    return screened;
  }

  [[nodiscard]] Stretch predict_stretch(const ResidualModel& model, const Background& background,
                                        const Selection& selection, Use use) const {
    std::vector<Location> sites;
    std::vector<Residuals> residuals;
    for (const std::size_t s : selection.stations) {
      sites.push_back(records_[s].location);
      residuals.push_back(background.of(s));
    }
    std::vector<std::size_t> next;
    const std::vector<Query> queries = queries_in(residuals, selection.period, next);
    Corrections corrections =
        model.at(sites, queries, use == Use::with_answers ? std::span(residuals) : std::span<Residuals>{});
    Stretch result{std::vector<Score>(sites.size()), std::vector<std::vector<Prediction>>(sites.size()),
                   std::move(corrections.screened)};
    const double critical = normal_critical(options_->common.level);
    for (std::size_t q = 0; q < queries.size(); ++q) {
      const std::size_t site = queries[q].site;
      const std::size_t s = selection.stations[site];
      const std::size_t i = next[site]++;
      const double observed = records_[s].ztd[i];
      const double value = observed - residuals[site].values[i] + corrections.values[q].mean;
      const double half_width = critical * std::sqrt(corrections.values[q].variance);
      const Prediction p{.site = static_cast<std::uint32_t>(s),
                         .time = queries[q].time,
                         .observed = observed,
                         .value = value,
                         .lo = value - half_width,
                         .hi = value + half_width};
      result.scores[site].add(p);
      if (use != Use::training && options_->keep_predictions) result.predictions[site].push_back(p);
    }
    return result;
  }

  /// The readings of a period, in time order. `first` gets the index of each site's first.
  static std::vector<Query> queries_in(std::span<const Residuals> sites, const Period& period,
                                       std::vector<std::size_t>& first) {
    std::vector<Query> queries;
    for (std::size_t site = 0; site < sites.size(); ++site) {
      const auto times = sites[site].times;
      auto time = std::ranges::lower_bound(times, period.from);
      first.push_back(static_cast<std::size_t>(time - times.begin()));
      for (; time != times.end() && *time <= period.to; ++time) queries.push_back({site, *time});
    }
    std::ranges::stable_sort(queries, {}, &Query::time);
    return queries;
  }

  std::span<const Record> records_;
  const EvaluateOptions* options_;
  Context context_;  ///< Silent, since folds run on other threads.
  std::size_t folds_;
  Time end_;
  std::vector<std::size_t> screened_;
  std::mutex counting_;
};

Table scores_of(std::span<const Record> records, std::span<const Outcome> outcomes, const EvaluateOptions& options) {
  const Outcome& baseline = *std::ranges::find(outcomes, options.common.base, &Outcome::label);
  const auto total = [](const std::vector<Score>& scores) {
    return std::ranges::fold_left(scores, Score{}, [](Score a, const Score& b) { return a += b; });
  };
  TableBuilder table;
  for (const Outcome& outcome : outcomes) {
    const auto add_row = [&](std::string_view station, const Score& test, const Score& training, const Score& to_beat) {
      if (test.count() == 0) return;
      table.row().text("method", outcome.label).text("variable", "ztd");
      if (options.by_station) table.text("station", station);
      add_score_cells(table, test, to_beat.mae(), {.unit = "mm"});
      table.number("train_mae", training.mae(), 4)
          .number("train_rmse", training.rmse(), 4)
          .number("train_bias", training.bias(), 4);
    };
    for (std::size_t s = 0; s < records.size() && options.by_station; ++s) {
      add_row(records[s].name, outcome.test[s], outcome.training[s], baseline.test[s]);
    }
    add_row("all", total(outcome.test), total(outcome.training), total(baseline.test));
  }
  Table scores = table.finish();
  if (scores.rows() == 0) throw InputError("there is nothing to score: no observation lies in the test period");
  return scores;
}

}  // namespace

Results evaluate(std::vector<Record> records, const Gpt3Source& gpt3, const EvaluateOptions& options,
                 const Context& context) {
  check_options(options);
  if (options.folds && (options.common.train || !options.leads.empty())) {
    throw InputError("--folds holds out stations, and --train or --leads a period; choose one");
  }
  if (!options.leads.empty()) {
    if (options.as_published) throw InputError("--as-published is for mgpt3, which does not forecast");
    return evaluate_ahead(records, gpt3, options, context);
  }
  if (options.common.step) keep_step(records, *options.common.step, context);

  Experiment experiment(records, options, context);
  const auto chosen =
      methods_to_evaluate(methods(), options.methods, options.common.base, options.as_published, &Method::look_ahead);
  std::vector<Outcome> outcomes = experiment.run(chosen, gpt3);
  for (const Method* method : chosen) {
    if (options.as_published && method->look_ahead != nullptr) {
      context.notice("{} (look-ahead) uses {}; it is no prediction", method->name, method->look_ahead);
    }
  }
  report_screened(records, experiment.screened(), context);

  Results results{{.sites = {}, .trials = {}}, scores_of(records, outcomes, options)};
  for (std::size_t s = 0; s < records.size(); ++s) {
    const Location& at = records[s].location;
    results.predictions.sites.push_back(
        {records[s].name, static_cast<double>(records[s].first_row), experiment.fold_of(s), at.lon, at.lat, at.height});
  }
  for (Outcome& outcome : outcomes) {
    Trial& trial = results.predictions.trials.emplace_back(outcome.label, "ztd");
    for (auto& rows : outcome.predictions) trial.predictions.append_range(std::exchange(rows, {}));
  }
  return results;
}

}  // namespace terracast::ztd
