#include "terracast/evaluate/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/stats/hypothesis.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

auto key(const Prediction& p) { return std::tuple(p.cutoff, p.site, p.time, p.lead); }

/// The scored predictions in key order. Two files may both hold a method, such as the baseline, if they agree.
Trial sorted_once(Trial trial) {
  auto& rows = trial.predictions;
  std::erase_if(rows, [](const Prediction& p) { return std::isnan(p.value - p.observed); });
  std::ranges::stable_sort(rows, {}, key);
  const auto conflict = std::ranges::adjacent_find(
      rows, [](const Prediction& a, const Prediction& b) { return key(a) == key(b) && a.value != b.value; });
  if (conflict != rows.end()) {
    throw InputError("{} predicts the same {} as both {} and {}; give the two runs different method names",
                     trial.method, trial.variable, conflict->value, std::next(conflict)->value);
  }
  rows.erase(std::ranges::unique(rows, {}, key).begin(), rows.end());
  return trial;
}

struct Case {
  Score method;
  Score baseline;
};

/// The cases that two trials share, in time order.
struct Pairing {
  std::vector<Case> overall;
  std::map<int, std::vector<Case>> by_lead;
  std::vector<double> spacings;  ///< Between successive cutoffs, s.
  double step = 0;               ///< Of one lead, s; 0 for spatial folds.
};

Pairing pair_up(const Trial& method, const Trial& baseline) {
  Pairing pairing;
  std::map<int, std::size_t> last_case_of_lead;
  const Prediction* previous = nullptr;
  auto other = baseline.predictions.begin();
  for (const Prediction& p : method.predictions) {
    while (other != baseline.predictions.end() && key(*other) < key(p)) ++other;
    if (other == baseline.predictions.end() || key(*other) != key(p)) continue;
    const bool spatial = p.cutoff == no_time;
    if (previous == nullptr || p.cutoff != previous->cutoff || (spatial && p.site != previous->site)) {
      pairing.overall.emplace_back();
      if (previous != nullptr && previous->cutoff != no_time) {
        pairing.spacings.push_back(static_cast<double>((p.cutoff - previous->cutoff).count()));
      }
    }
    if (!spatial && p.lead > 0 && p.time != no_time) {
      pairing.step = static_cast<double>((p.time - p.cutoff).count()) / p.lead;
    }
    std::vector<Case>& at_lead = pairing.by_lead[p.lead];
    if (std::exchange(last_case_of_lead[p.lead], pairing.overall.size()) != pairing.overall.size()) {
      at_lead.emplace_back();
    }
    for (Case* sums : {&pairing.overall.back(), &at_lead.back()}) {
      sums->method.add(p);
      sums->baseline.add(*other);
    }
    previous = &p;
  }
  return pairing;
}

struct Losses {
  std::vector<double> method;
  std::vector<double> baseline;
  std::vector<double> differences;

  Losses(const std::vector<Case>& cases, double (Score::*loss)() const) {
    for (const Case& c : cases) {
      method.push_back((c.method.*loss)());
      baseline.push_back((c.baseline.*loss)());
      differences.push_back(baseline.back() - method.back());
    }
  }
};

/// Tests one method against one baseline on one variable.
class PairTest {
 public:
  PairTest(const Trial& method, const Trial& baseline, const ComparisonOptions& options)
      : method_(&method), baseline_(&baseline), options_(&options), pairing_(pair_up(method, baseline)) {}

  void write(TableBuilder& overall, TableBuilder& by_lead) const {
    if (pairing_.overall.empty()) return;
    std::vector<Losses> losses;
    std::vector<double> p;
    for (const auto& [lead, cases] : pairing_.by_lead) {
      p.push_back(t_test(losses.emplace_back(cases, &Score::mae).differences).p);
    }
    const std::vector<double> fdr = adjust_fdr(p);
    const std::vector<double> bonferroni = adjust_bonferroni(p);
    for (std::size_t i = 0; const auto& [lead, cases] : pairing_.by_lead) {
      write_tests(start_row(by_lead).number("lead", lead), losses[i], lead);
      by_lead.number("t_p_fdr", fdr[i]).number("t_p_bonferroni", bonferroni[i]);
      ++i;
    }

    const auto significant = [this](const std::vector<double>& values) {
      return static_cast<double>(std::ranges::count_if(values, [this](double v) { return v < 1 - options_->level; }));
    };
    for (const auto& [name, loss] : {std::pair{"mae", &Score::mae}, std::pair{"rmse", &Score::rmse}}) {
      const Losses all(pairing_.overall, loss);
      write_tests(start_row(overall).text("loss", name), all, pairing_.by_lead.rbegin()->first);
      write_test(overall, "wilcoxon", wilcoxon(all.differences));
      write_test(overall, "lilliefors", lilliefors(all.differences));
      write_test(overall, "levene", levene(all.method, all.baseline));
      overall.count("leads", p.size()).number("leads_raw", significant(p));
      overall.number("leads_fdr", significant(fdr)).number("leads_bonferroni", significant(bonferroni));
    }
  }

 private:
  TableBuilder& start_row(TableBuilder& table) const {
    return table.row()
        .text("method", method_->method)
        .text("baseline", baseline_->method)
        .text("variable", method_->variable);
  }

  static void write_test(TableBuilder& table, const std::string& name, const TestResult& result) {
    table.number(name, result.statistic).number(name + "_p", result.p);
  }

  void write_tests(TableBuilder& table, const Losses& losses, int lead) const {
    const MeanTest test = t_test(losses.differences, options_->level);
    const double baseline_loss = mean(losses.baseline);
    table.count("n", losses.differences.size());
    table.number("method_loss", mean(losses.method)).number("baseline_loss", baseline_loss);
    table.number("gain_percent", baseline_loss > 0 ? 100 * test.mean / baseline_loss : missing, 2);
    table.number("difference", test.mean).number("difference_lo", test.lo).number("difference_hi", test.hi);
    write_test(table, "t", {test.t, test.p});
    const std::size_t lags = lag_count(lead, losses.differences.size());
    write_test(table, "dm", diebold_mariano(losses.differences, lags));
    table.count("dm_lags", lags).number("cohen_d", test.cohen_d);
  }

  /// Bartlett weights fall to a half at half the lags, so take twice the overlap, and at least Newey and West's
  /// (1994) 4 (n/100)^(2/9).
  [[nodiscard]] std::size_t lag_count(int lead, std::size_t cases) const {
    if (options_->lags) return static_cast<std::size_t>(*options_->lags);
    if (pairing_.spacings.empty()) return 0;
    const double overlap = std::ceil(lead * pairing_.step / median(pairing_.spacings));
    return static_cast<std::size_t>(std::max(2 * overlap, 4 * std::pow(static_cast<double>(cases) / 100, 2.0 / 9)));
  }

  const Trial* method_;
  const Trial* baseline_;
  const ComparisonOptions* options_;
  Pairing pairing_;
};

void check_names(const Evaluation& evaluation, const ComparisonOptions& options) {
  Texts present;
  for (const Trial& trial : evaluation.trials) present.push_back(trial.method);
  std::vector<std::string> wanted = options.methods;
  if (options.baseline) wanted.push_back(*options.baseline);
  for (const std::string& name : wanted) {
    if (std::ranges::contains(present.levels(), name)) continue;
    throw InputError("the rows have no method {}, only {}", quote(name), fmt::join(present.levels(), ", "));
  }
}

}  // namespace

Comparison compare(const Evaluation& evaluation, const ComparisonOptions& options) {
  check_options(options);
  check_names(evaluation, options);
  std::vector<Trial> trials;
  std::ranges::transform(evaluation.trials, std::back_inserter(trials), sorted_once);
  const auto chosen = [&](const Trial& t) {
    return options.methods.empty() || std::ranges::contains(options.methods, t.method);
  };

  TableBuilder overall;
  TableBuilder by_lead;
  for (const Trial& method : trials) {
    for (const Trial& other : trials) {
      if (&method == &other || method.variable != other.variable || !chosen(method)) continue;
      const bool pair_is_new = &method < &other || !chosen(other);
      const bool both_wanted = chosen(other) || options.methods.size() == 1;
      if (options.baseline ? other.method == *options.baseline : pair_is_new && both_wanted) {
        PairTest(method, other, options).write(overall, by_lead);
      }
    }
  }
  Comparison comparison{overall.finish(), by_lead.finish()};
  if (comparison.overall.rows() == 0) {
    throw InputError("there is nothing to compare: no two methods share a prediction");
  }
  return comparison;
}

}  // namespace terracast
