#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/evaluate/comparison.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/report/evaluation.hpp"

namespace terracast::report {
namespace {

constexpr double confidence = 0.95;

struct Entrant {
  const Trial* trial;
  double mae;
};

/// The best method against another, on one variable.
struct Duel {
  std::string variable;
  Unit unit;
  Entrant winner;
  Entrant loser;
  double p;

  [[nodiscard]] double gain() const { return loser.mae > 0 ? 100 * (1 - winner.mae / loser.mae) : 0; }
};

/// Diebold and Mariano's, as `terracast compare` gives it; missing if the two share no prediction.
double p_value(const Trial& method, const Trial& other) {
  try {
    return compare({.trials = {method, other}}, {.baseline = other.method}).overall.numbers("dm_p").front();
  } catch (const InputError&) {
    return missing;
  }
}

/// The causal trials, cut to the cases that all have, so that none wins by covering only the easy ones.
std::vector<Trial> on_shared_cases(const Study& study, const std::string& variable) {
  const auto key = [](const Prediction& p) { return std::tuple(p.cutoff, p.site, p.time, p.lead); };
  std::vector<Trial> trials;
  for (const Trial* trial : study.trials_of(variable)) {
    if (looks_ahead(trial->method)) continue;
    auto& rows = trials.emplace_back(*trial).predictions;
    std::erase_if(rows, [](const Prediction& p) { return std::isnan(p.value - p.observed); });
    std::ranges::sort(rows, {}, key);
  }
  const auto cut = [&](Trial& trial, const Trial& to) {
    std::vector<Prediction> shared;
    std::ranges::set_intersection(trial.predictions, to.predictions, std::back_inserter(shared), {}, key, key);
    if (!shared.empty()) trial.predictions = std::move(shared);
  };
  for (const Trial& other : trials | std::views::drop(1)) cut(trials.front(), other);
  for (Trial& other : trials | std::views::drop(1)) cut(other, trials.front());
  return trials;
}

std::vector<Entrant> ranking(std::span<const Trial> trials) {
  std::vector<Entrant> entrants;
  for (const Trial& trial : trials) {
    Score score;
    for (const Prediction& prediction : trial.predictions) score.add(prediction);
    entrants.emplace_back(&trial, score.mae());
  }
  std::ranges::stable_sort(entrants, {}, &Entrant::mae);
  return entrants;
}

std::string percent(double gain) { return fmt::format("{:.{}f}%", gain, gain < 9.95 ? 1 : 0); }

/// `12% less than ls-ar (significant, p = 0.01)`, or the range over several variables.
std::string margin_text(std::span<const Duel> duels, std::string_view role) {
  Texts losers;
  for (const Duel& duel : duels) losers.push_back(duel.loser.trial->method);
  const std::string whom = fmt::format("{}, {}", role, fmt::join(losers.levels(), " or "));
  if (duels.size() == 1) {
    return fmt::format("{} below that of {} ({})", percent(duels[0].gain()), whom,
                       significance_text(duels[0].p, confidence));
  }
  const auto [least, most] = std::ranges::minmax(duels | std::views::transform(&Duel::gain));
  const auto significant = std::ranges::count_if(duels, [](const Duel& duel) { return duel.p < 1 - confidence; });
  std::string verdict = fmt::format("significant in {} of {}", significant, duels.size());
  if (significant == 0) verdict = "not significant";
  if (significant == std::ssize(duels)) verdict = "significant in each";
  return fmt::format("{} to {} below that of {} ({})", percent(least), percent(most), whom, verdict);
}

std::string answer_of(std::vector<Duel> with_next, std::vector<Duel> with_baseline) {
  if (with_next.empty()) return "Only one method was scored, so there is no ranking.";
  if (std::erase_if(with_next, [](const Duel& duel) { return duel.gain() == 0; }); with_next.empty()) {
    return "No method wins: the best have the same mean absolute error.";
  }
  const auto family = [](const Duel& duel) { return family_of(duel.winner.trial->method); };
  const auto wins = [&](const Duel& duel) { return std::ranges::count(with_next, family(duel), family); };
  const std::string_view best = family(*std::ranges::max_element(with_next, {}, wins));
  std::vector<std::string> elsewhere;
  for (const Duel& duel : with_next) {
    if (family(duel) != best) elsewhere.push_back(fmt::format("{} in {}", duel.winner.trial->method, duel.variable));
  }
  for (auto* duels : {&with_next, &with_baseline})
    std::erase_if(*duels, [&](const Duel& d) { return family(d) != best; });

  const Duel& first = with_next.front();
  const bool one_variant = std::ranges::all_of(
      with_next, [&](const Duel& duel) { return duel.winner.trial->method == first.winner.trial->method; });
  std::string text =
      fmt::format("{} wins in {}. Its mean absolute error", one_variant ? first.winner.trial->method : best,
                  fmt::join(with_next | std::views::transform(&Duel::variable), ", "));
  if (with_next.size() == 1) {
    const std::string unit = first.unit.name.empty() ? "" : " " + first.unit.name;
    text += fmt::format(", {}{},", rounded(first.unit.scale * first.winner.mae), unit);
  }
  const auto loser = [](const Duel& duel) { return duel.loser.trial; };
  const bool same = std::ranges::equal(with_next, with_baseline, {}, loser, loser);
  text += " is " + margin_text(with_next, same ? "the baseline" : "the next best");
  if (!same && !with_baseline.empty()) text += ", and " + margin_text(with_baseline, "the baseline");
  return elsewhere.empty() ? text + "." : fmt::format("{}. Best elsewhere: {}.", text, fmt::join(elsewhere, "; "));
}

}  // namespace

std::string look_ahead_caution() {
  return "Results marked (look-ahead) use observations that were not known at the time, as a published protocol does. "
         "They are not predictions, and never count as the winner. Their lines are dotted, their bars hatched and "
         "their "
         "rows shaded.";
}

std::string significance_text(double p, double level) {
  if (std::isnan(p)) return "significance cannot be tested";
  return fmt::format("{}significant, p {}", p < 1 - level ? "" : "not ",
                     p < 0.001 ? "< 0.001" : fmt::format("= {:.3f}", p));
}

Page verdict_page(std::string title, const Study& study, const Table& scores) {
  std::vector<Duel> with_next;
  std::vector<Duel> with_baseline;
  TableBuilder table;
  std::vector<std::vector<Trial>> trials;  // The duels point into these.
  for (const std::string& variable : study.variables()) {
    const std::vector<Entrant> entrants = ranking(trials.emplace_back(on_shared_cases(study, variable)));
    if (entrants.size() < 2) continue;
    const Entrant& best = entrants.front();
    const auto family = [](const Entrant& entrant) { return family_of(entrant.trial->method); };
    const auto duel_with = [&](const Entrant& other) {
      Duel duel{variable, study.unit_of(variable), best, other, p_value(*best.trial, *other.trial)};
      table.row().text("variable", variable).text("winner", best.trial->method);
      table.text("mae", rounded(duel.unit.scale * best.mae)).text("against", other.trial->method);
      table.text("its mae", rounded(duel.unit.scale * other.mae)).text("unit", duel.unit.name);
      table.number("gain (%)", duel.gain(), 1).text("test", significance_text(duel.p, confidence));
      return duel;
    };
    // A method's own variants are its rivals only if it has no others.
    auto next = std::ranges::find_if(entrants, [&](const Entrant& e) { return family(e) != family(best); });
    if (next == entrants.end()) next = entrants.begin() + 1;
    with_next.push_back(duel_with(*next));
    const auto baseline = std::ranges::find(entrants, study.baseline, family);
    if (baseline == entrants.begin() || baseline == entrants.end()) continue;
    with_baseline.push_back(baseline == next ? with_next.back() : duel_with(*baseline));
  }

  Page page{std::move(title), answer_of(std::move(with_next), std::move(with_baseline))};
  if (std::ranges::any_of(study.evaluation->trials, looks_ahead, &Trial::method)) {
    page.cautions.push_back(look_ahead_caution());
  }
  page.tables.push_back(
      {"Winners", table.finish(),
       "Mean absolute error over the cases that all methods predicted. The test is Diebold and Mariano's, at the 5% "
       "level; it does not allow for the winner having been picked from several."});
  page.tables.push_back({"Scores", scores,
                         "Bias is predicted minus observed. Coverage is the share of observations inside their "
                         "interval. Skill is 1 minus the ratio of the mean absolute error to the baseline's."});
  return page;
}

}  // namespace terracast::report
