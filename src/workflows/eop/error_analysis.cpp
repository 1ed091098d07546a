#include "terracast/workflows/eop/error_analysis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "liouville.hpp"
#include "plan.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/signal/butterworth.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/eop/angular_momentum.hpp"

namespace terracast::eop {
namespace {

constexpr std::array<std::string_view, 3> explained{"x", "y", "ut1_utc"};

/// Filters each unbroken run on its own; runs shorter than the period are dropped.
void keep_fast_part(std::span<double> values, double period) {
  const auto is_gap = [](double value) { return std::isnan(value); };
  for (auto first = values.begin(); first != values.end();) {
    const std::span run(first, std::find_if(first, values.end(), is_gap));
    if (static_cast<double>(run.size()) < period) {
      std::ranges::fill(run, missing);
    } else {
      add_scaled(run, butterworth_low_pass(run, period), -1);
    }
    first = std::find_if_not(first + std::ssize(run), values.end(), is_gap);
  }
}

/// A fluid, or a sum such as `aam+oam`: the residuals of mass plus motion on the three axes.
struct Residual {
  std::string name;
  Series axes;
};

std::vector<Residual> residuals_of(const Series& source, double period) {
  std::vector<Residual> fluids;
  for (const std::string fluid : {"aam", "oam", "ham", "slam"}) {
    Series axes{source.start, one_day, {"1", "2", "3"}, Matrix(source.values.rows(), 3)};
    bool is_given = false;
    for (std::size_t col = 0; col < source.names.size(); ++col) {
      if (!source.names[col].starts_with(fluid)) continue;
      add_scaled(axes.values.col(static_cast<std::size_t>(source.names[col].back() - '1')), source.values.col(col));
      is_given = true;
    }
    for (std::size_t axis = 0; axis < 3; ++axis) keep_fast_part(axes.values.col(axis), period);
    if (is_given) fluids.emplace_back(fluid, std::move(axes));
  }
  for (std::size_t next = 1, given = fluids.size(); next < given; ++next) {
    Residual total = next == 1 ? fluids.front() : fluids.back();
    total.name += '+' + fluids[next].name;
    add_scaled(total.axes.values.values(), fluids[next].axes.values.values());
    fluids.push_back(std::move(total));
  }
  return fluids;
}

/// What the residual after the cutoff does to x, y and UT1, at each lead.
Matrix response(SeriesView axes, Time cutoff, std::size_t steps) {
  Matrix excitation(steps, 3);
  for (std::size_t row = 0; row < steps; ++row) {
    cutoff += one_day;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      excitation(row, axis) = axes.at(cutoff, axis) * (axis < 2 ? arcsec_per_radian : -seconds_per_day);
    }
  }
  excitation.place(driven_path(Matrix(1, 2), Matrix(excitation.view().col_range(0, 2))), 0);
  excitation.place(driven_path(Matrix(1, 1), Matrix(excitation.view().col_range(2, 1))), 0, 2);
  return excitation;
}

/// For each prediction, the number that its error, predicted minus observed, is correlated with.
Numbers explanations(const Trial& trial, SeriesView axes, bool is_physical, std::size_t steps) {
  const auto col = static_cast<std::size_t>(std::ranges::find(explained, trial.variable) - explained.begin());
  std::map<Time, Matrix> responses;
  Numbers result;
  for (const Prediction& p : trial.predictions) {
    if (p.lead < 1 || p.cutoff == no_time || p.time == no_time)
      throw InputError("the rows need a cutoff, a time and a lead, as eop evaluate -o writes them");
    if (!is_physical) {
      result.push_back(axes.at(p.time + one_day, 2));
      continue;
    }
    const auto [entry, is_new] = responses.try_emplace(p.cutoff);
    if (is_new) entry->second = response(axes, p.cutoff, steps);
    result.push_back(-entry->second(static_cast<std::size_t>(p.lead) - 1, col));
  }
  return result;
}

struct Leads {
  int first = 1;
  int last = 1;
};

std::vector<Leads> lead_ranges(int horizon, const ErrorAnalysisOptions& options) {
  std::vector<Leads> ranges;
  for (const Duration lead : options.leads) {
    const auto days = static_cast<int>(whole_days(lead, "--leads", longest_horizon));
    ranges.emplace_back(days, days);
  }
  for (int first = 1; const int last : {30, 60, 90, 180, longest_horizon}) {
    if (first <= horizon && horizon > 30) ranges.emplace_back(first, std::min(last, horizon));
    first = last + 1;
  }
  ranges.emplace_back(1, horizon);
  return ranges;
}

void add_rows(TableBuilder& table, const Trial& trial, const Residual& fluid, bool is_physical,
              const ErrorAnalysisOptions& options) {
  const int horizon = std::ranges::max(trial.predictions, {}, &Prediction::lead).lead;
  if (horizon > longest_horizon) throw InputError("the lead {} is beyond {} days", horizon, longest_horizon);
  const Numbers explanation = explanations(trial, fluid.axes, is_physical, static_cast<std::size_t>(horizon));
  for (const auto [first, last] : lead_ranges(horizon, options)) {
    Numbers errors;
    Numbers causes;
    for (std::size_t i = 0; i < explanation.size(); ++i) {
      const Prediction& p = trial.predictions[i];
      if (p.lead < first || p.lead > last || std::isnan(p.value - p.observed + explanation[i])) continue;
      errors.push_back(p.value - p.observed);
      causes.push_back(explanation[i]);
    }
    if (errors.size() < 3) continue;
    table.row()
        .text("method", trial.method)
        .text("variable", trial.variable)
        .text("analysis", is_physical ? "physical" : "paper");
    table.text("fluid", fluid.name)
        .text("leads", first == last ? fmt::format("{}d", first) : fmt::format("{}-{}d", first, last));
    table.count("n", errors.size()).number("correlation", correlation(errors, causes), 3);
  }
}

}  // namespace

Table analyse_errors(const Evaluation& evaluation, const Series& angular_momentum,
                     const ErrorAnalysisOptions& options) {
  const double period = std::chrono::duration<double>(options.period) / one_day;
  if (period <= 2) throw InputError("--period: daily values hold only periods above 2d");
  const std::vector<Residual> fluids = residuals_of(angular_momentum, period);
  TableBuilder table;
  for (const Trial& trial : evaluation.trials) {
    if (trial.predictions.empty() || !std::ranges::contains(explained, trial.variable)) continue;
    for (const bool is_physical : {false, true}) {
      for (const Residual& fluid : fluids) add_rows(table, trial, fluid, is_physical, options);
    }
  }
  Table result = table.finish();
  if (result.rows() == 0)
    throw InputError("no run of angular momentum longer than --period covers the errors of x, y or ut1_utc");
  return result;
}

}  // namespace terracast::eop
