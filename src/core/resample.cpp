#include "terracast/core/resample.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

using Counts = std::map<Duration, std::size_t>;

Duration commonest(const Counts& counts) {
  return std::ranges::max_element(counts, {}, &Counts::value_type::second)->first;
}

void fill(std::span<double> out, Resampled::By by, const Numbers& values, const Times& times, Time start,
          Duration step) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const Duration since = times[row] - start + step - Duration{1};
    const auto at = static_cast<std::size_t>(since / step);
    if (std::isnan(values[row]) || since < Duration::zero() || at >= out.size()) continue;
    if (by == Resampled::By::reading && (times[row] - start) % step != Duration::zero()) continue;
    count = std::isnan(out[at]) ? 1 : count + 1;
    if (count == 1) {
      out[at] = values[row];
    } else {
      out[at] += by == Resampled::By::sum ? values[row] : (values[row] - out[at]) / static_cast<double>(count);
    }
  }
}

}  // namespace

Duration usual_step(std::span<const Time> times) {
  Counts counts;
  for (std::size_t i = 1; i < times.size(); ++i) ++counts[times[i] - times[i - 1]];
  return counts.empty() ? one_day : commonest(counts);
}

Series on_steps(const Table& table, std::span<const Resampled> columns, Duration step, const Context& context) {
  const Times& times = table.times("time");
  check_span(times, step, [&](std::size_t row) { return table.where(row); });
  Counts phases;
  for (const Time time : times) ++phases[phase_of(time, step)];
  const Duration likeliest = commonest(phases);
  const Duration phase = 2 * phases[Duration::zero()] >= phases[likeliest] ? Duration::zero() : likeliest;
  const auto is_on_step = [&](Time time) { return phase_of(time, step) == phase; };
  const Time start = *std::ranges::find_if(times, is_on_step);
  const Time end = std::ranges::find_last_if(times, is_on_step).front();
  if (phases[phase] < times.size()) {
    context.notice("kept the {} of {} that fall on the {} step", phases[phase], count_of(times.size(), "reading"),
                   format_duration(step));
  }

  Series series{start, step, {}, Matrix(static_cast<std::size_t>((end - start) / step) + 1, columns.size(), missing)};
  for (const auto& [name, by] : columns) {
    if (table.has(name)) fill(series.values.col(series.names.size()), by, table.numbers(name), times, start, step);
    series.names.push_back(name);
  }
  return series;
}

}  // namespace terracast
