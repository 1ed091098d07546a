#include "terracast/evaluate/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

/// Gathers rows into trials and sites.
class EvaluationBuilder {
 public:
  void add(const Table& table) {
    const auto times = [&](const char* name) {
      return table.has(name) ? table.times(name) : Times(table.rows(), no_time);
    };
    const Texts& method = table.texts("method");
    const Texts& variable = table.texts("variable");
    const Texts* station = table.has("station") ? &table.texts("station") : nullptr;
    const Times cutoff = times("cutoff");
    const Times time = times("time");
    const Numbers lead = table.numbers_or_missing("lead");
    const Numbers input_row = table.numbers_or_missing("row");
    const Numbers lo = table.numbers_or_missing("lo");
    const Numbers hi = table.numbers_or_missing("hi");
    const Numbers& observed = table.numbers("observed");
    const Numbers& value = table.numbers("value");
    for (std::size_t i = 0; i < table.rows(); ++i) {
      const double steps = std::isnan(lead[i]) ? 0 : lead[i];
      if (steps < 0 || steps > 1e9 || steps != std::trunc(steps)) {
        throw InputError("{}: the lead {} is not a count of steps", table.where(i), steps);
      }
      const std::uint32_t site = site_index(station == nullptr ? "" : (*station)[i], input_row[i]);
      trial(method[i], variable[i])
          .predictions.push_back(
              {site, static_cast<int>(steps), cutoff[i], time[i], observed[i], value[i], lo[i], hi[i]});
    }
  }

  Evaluation finish() { return std::move(evaluation_); }

 private:
  std::uint32_t site_index(const std::string& station, double row) {
    const auto next = static_cast<std::uint32_t>(evaluation_.sites.size());
    const auto [entry, is_new] = site_of_.try_emplace({station, std::isnan(row) ? -1 : row}, next);
    if (is_new) evaluation_.sites.push_back({station, row});
    return entry->second;
  }

  Trial& trial(const std::string& method, const std::string& variable) {
    auto& trials = evaluation_.trials;
    const auto found = std::ranges::find_if(
        trials | std::views::reverse, [&](const Trial& t) { return t.method == method && t.variable == variable; });
    return found != trials.rend() ? *found : trials.emplace_back(method, variable);
  }

  Evaluation evaluation_{.sites = {}, .trials = {}};
  std::map<std::pair<std::string, double>, std::uint32_t> site_of_;
};

}  // namespace

void Evaluation::add(const std::string& method, std::span<const Forecast> forecasts, SeriesView truth) {
  if (forecasts.empty()) return;
  for (std::size_t variable = 0; variable < forecasts.front().value.cols(); ++variable) {
    Trial& trial = trials.emplace_back(method, truth.names[variable]);
    trial.predictions.reserve(forecasts.size() * forecasts.front().value.rows());
    for (const Forecast& forecast : forecasts) {
      for (std::size_t row = 0; row < forecast.value.rows(); ++row) {
        const int lead = static_cast<int>(row) + 1;
        const Time time = forecast.cutoff + lead * truth.step;
        const double value = forecast.value(row, variable);
        const double half_width = forecast.half_width(row, variable);
        trial.predictions.push_back(
            {0, lead, forecast.cutoff, time, truth.at(time, variable), value, value - half_width, value + half_width});
      }
    }
  }
}

void keep_period(Evaluation& evaluation, const Period& period) {
  for (Trial& trial : evaluation.trials) {
    std::erase_if(trial.predictions, [&](const Prediction& p) { return p.time < period.from || p.time > period.to; });
  }
}

Period Spelling<Period>::parse(std::string_view text) {
  const auto ends = split(text, '/');
  if (ends.size() != 2) throw InputError("{} is not a period such as 2020-01-01/2020-12-31", quote(text));
  const Period period{Spelling<Time>::parse(ends[0]), Spelling<Time>::parse(ends[1])};
  if (period.to < period.from) throw InputError("{} ends before it starts", quote(text));
  return period;
}

Table to_table(const Evaluation& evaluation, int decimals) {
  const bool spatial = std::ranges::any_of(evaluation.sites, [](const Site& site) { return !std::isnan(site.row); });
  TableBuilder table;
  for (const Trial& trial : evaluation.trials) {
    for (const Prediction& p : trial.predictions) {
      const Site& site = evaluation.sites[p.site];
      table.row().text("method", trial.method).text("variable", trial.variable).text("station", site.station);
      table.time("cutoff", p.cutoff).time("time", p.time).number("lead", p.lead == 0 ? missing : p.lead);
      table.number("observed", p.observed, decimals).number("value", p.value, decimals);
      table.number("lo", p.lo, decimals).number("hi", p.hi, decimals);
      if (!spatial) continue;
      table.number("row", site.row).number("fold", site.fold);
      table.number("lon", site.lon).number("lat", site.lat).number("height", site.height);
    }
  }
  return table.finish();
}

Evaluation to_evaluation(const Table& table) {
  EvaluationBuilder builder;
  builder.add(table);
  return builder.finish();
}

}  // namespace terracast
