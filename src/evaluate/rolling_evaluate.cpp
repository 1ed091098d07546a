#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "station_run.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/evaluate/rolling.hpp"
#include "terracast/evaluate/scores.hpp"

namespace terracast {
namespace {

constexpr std::string_view baseline = "persistence";

std::vector<Variant> variants_of(std::span<const SeriesMethod> methods, const RollingEvaluateOptions& options) {
  std::vector<std::string> names = options.methods;
  if (names.empty()) names.emplace_back(options.optimizers.empty() ? "auto" : tvfemd_fln_method.name);
  const std::vector<std::string> optimizers =
      options.optimizers.empty() ? std::vector<std::string>{"ivya"} : options.optimizers;
  std::vector<Variant> variants;
  const auto add = [&](const Variant& variant) {
    if (!std::ranges::contains(variants, variant.name, &Variant::name)) variants.push_back(variant);
  };
  for (const SeriesMethod* method :
       methods_to_evaluate(methods, names, baseline, options.as_published, &SeriesMethod::as_published)) {
    for (const std::string& optimizer : optimizers) {
      std::string name(method->name);
      if (method->searches && optimizers.size() > 1) name += fmt::format("[optimizer={}]", optimizer);
      add({name, method, optimizer});
      if (options.as_published && method->as_published != nullptr)
        add({name + " (look-ahead)", method, optimizer, true});
    }
  }
  return variants;
}

std::vector<int> leads_of(const StationSeries& record, const RollingEvaluateOptions& options) {
  std::set<int> leads;
  for (const Reach& reach : options.leads) leads.insert(record.steps_in(reach, "--leads"));
  if (leads.empty()) leads.insert(1);
  return {leads.begin(), leads.end()};
}

/// Every variant on one record.
class StationBacktest {
 public:
  StationBacktest(const StationSeries& record, std::uint32_t site, std::span<const Variant> variants,
                  const RollingEvaluateOptions& options, const Context& context)
      : record_(&record), site_(site), run_(record, options.common, context) {
    const std::vector<int> leads = leads_of(record, options);
    const std::size_t targets = record.targets;
    std::vector<TargetRun> runs(variants.size() * targets);
    std::vector<Bands> bands(runs.size());
    std::vector<std::string> reasons(runs.size());
    parallel_for(runs.size(), context.threads, [&](std::size_t i) {
      try {
        runs[i] = run_.run(variants[i / targets], i % targets, leads);
        bands[i] = run_.bands(runs[i].trace, i % targets);
      } catch (const TooLittleHistory& error) {
        reasons[i] = error.what();
      }
    });
    // A target that one method cannot run on is left out for all, so that they are scored on the same cases.
    std::vector<bool> failed(targets);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (reasons[i].empty() || failed[i % targets]) continue;
      failed[i % targets] = true;
      failures.push_back(fmt::format("{}: {}", record.label(record.series.names[i % targets]), reasons[i]));
    }
    for (std::size_t v = 0; v < variants.size(); ++v) {
      std::vector<const Trace*> traces(targets);
      for (std::size_t target = 0; target < targets; ++target) {
        if (failed[target]) continue;
        const TargetRun& done = runs[v * targets + target];
        traces[target] = &done.trace;
        add(variants[v], record.series.names[target], done.trace, bands[v * targets + target],
            run_.series().values.col(target));
        fits.push_back({variants[v].name, record.label(record.series.names[target]), done.report});
      }
      if (const auto total = run_.total_of(traces); total && record.total) {
        add(variants[v], record.total->name, *total, run_.total_bands(*total), run_.observed_total());
      }
    }
  }

  std::vector<Trial> tested;
  std::vector<Trial> trained;  ///< The forecasts inside the training part, of methods that search.
  std::vector<Fit> fits;
  std::vector<std::string> failures;

 private:
  void add(const Variant& variant, const std::string& variable, const Trace& trace, const Bands& bands,
           std::span<const double> observed) {
    Trial& test = tested.emplace_back(variant.name, variable);
    Trial& train = trained.emplace_back(variant.name, variable);
    for (std::size_t i = 0; i < trace.cutoffs.size(); ++i) {
      const auto row = static_cast<std::size_t>(trace.cutoffs[i].row);
      if (row < run_.training_rows() && !variant.method->searches) continue;
      for (std::size_t k = 0; k < trace.leads.size(); ++k) {
        const std::size_t due = row + static_cast<std::size_t>(trace.leads[k]);

        if (due >= observed.size() || std::isnan(bands.value(i, k))) continue;
        const Prediction prediction{site_,         trace.leads[k],    record_->time(row), record_->time(due),
                                    observed[due], bands.value(i, k), bands.lo(i, k),     bands.hi(i, k)};
        if (due < run_.training_rows()) train.predictions.push_back(prediction);
        if (row >= run_.training_rows() && prediction.cutoff >= record_->first_scored)
          test.predictions.push_back(prediction);
      }
    }
  }

  const StationSeries* record_;
  std::uint32_t site_;
  StationRun run_;
};

void merge(std::vector<Trial>& trials, std::vector<Trial> more, std::span<const Variant> variants) {
  for (Trial& trial : more) {
    const auto same = std::ranges::find_if(
        trials, [&](const Trial& t) { return t.method == trial.method && t.variable == trial.variable; });
    if (same == trials.end()) {
      trials.push_back(std::move(trial));
    } else {
      same->predictions.append_range(trial.predictions);
    }
  }
  std::ranges::stable_sort(trials, {},
                           [&](const Trial& t) { return std::ranges::find(variants, t.method, &Variant::name); });
}

void add_training_scores(Table& scores, const Table& training) {
  const auto key = [](const Table& table, std::size_t row) {
    return fmt::format("{}\n{}\n{}\n{}", table.texts("method")[row], table.texts("variable")[row],
                       table.has("station") ? table.texts("station")[row] : "", table.numbers("lead")[row]);
  };
  std::map<std::string, std::size_t> row_of;
  for (std::size_t row = 0; row < training.rows(); ++row) row_of[key(training, row)] = row;
  for (const std::string name : {"mae", "rmse", "mape", "r2"}) {
    Numbers cells(scores.rows(), missing);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (const auto found = row_of.find(key(scores, row)); found != row_of.end())
        cells[row] = training.numbers(name)[found->second];
    }
    scores.columns.push_back({"train_" + name, std::move(cells), 4});
  }
}

}  // namespace

RollingResults evaluate_rolling(std::span<const StationSeries> records, std::span<const SeriesMethod> methods,
                                const RollingEvaluateOptions& options, double scale, const std::string& unit,
                                const Context& context) {
  const std::vector<Variant> variants = variants_of(methods, options);
  std::vector<std::unique_ptr<StationBacktest>> backtests(records.size());
  parallel_for(records.size(), context.threads, [&](std::size_t i) {
    backtests[i] =
        std::make_unique<StationBacktest>(records[i], static_cast<std::uint32_t>(i), variants, options, context);
  });

  Evaluation tested{.sites = {}, .trials = {}};
  Evaluation trained;
  std::vector<Fit> fits;
  std::vector<std::string> failures;
  for (std::size_t i = 0; i < records.size(); ++i) {
    tested.sites.push_back({records[i].station});
    merge(tested.trials, std::move(backtests[i]->tested), variants);
    merge(trained.trials, std::move(backtests[i]->trained), variants);
    fits.append_range(backtests[i]->fits);
    failures.append_range(backtests[i]->failures);
  }
  report_failures(failures, !tested.trials.empty(), context);
  for (const Fit& fit : fits) {
    if (!fit.report.summary.empty()) context.notice("{}, {}: {}", fit.label, fit.method, fit.report.summary);
  }
  if (options.as_published) context.notice("look-ahead rows use later observations: they are hindcasts, not forecasts");
  if (options.test) keep_period(tested, *options.test);

  ScoreLayout layout{std::string(baseline), leads_of(records.front(), options), scale, unit, records.size() > 1, true};
  if (const auto& total = records.front().total) layout.unscaled[total->name] = total->unit;
  Table scores = score_table(tested, layout);
  if (std::ranges::any_of(trained.trials, [](const Trial& trial) { return !trial.predictions.empty(); })) {
    trained.sites = tested.sites;
    add_training_scores(scores, score_table(trained, layout));
  }
  return {{std::move(tested), std::move(scores)}, std::move(fits)};
}

}  // namespace terracast
