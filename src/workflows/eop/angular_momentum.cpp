#include "terracast/workflows/eop/angular_momentum.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast::eop {
namespace {

using Days = std::map<Time, double>;

/// The first two rows decide, so that later ones have no say about earlier days.
std::size_t samples_per_day(const Times& time) {
  return time.size() < 2 ? 1 : static_cast<std::size_t>(std::max<Duration::rep>(1, one_day / (time[1] - time[0])));
}

struct Tally {
  std::size_t incomplete = 0;
  std::size_t repeated = 0;
};

Tally add_means(const Times& time, const Numbers& values, Days& days) {
  Tally tally;
  for (std::size_t row = 0; row < time.size();) {
    const Time day = std::chrono::floor<std::chrono::days>(time[row]);
    double total = 0;
    std::size_t count = 0;
    for (; row < time.size() && time[row] < day + one_day; ++row) {
      if (std::isnan(values[row])) continue;
      total += values[row];
      ++count;
    }
    if (count == 0) continue;
    if (count < samples_per_day(time)) {
      ++tally.incomplete;
    } else if (!days.try_emplace(day, total / static_cast<double>(count)).second) {
      ++tally.repeated;
    }
  }
  return tally;
}

}  // namespace

Table daily_means(std::span<const Table> files, const Context& context) {
  std::map<std::string, Days> columns;
  for (const Table& file : files) {
    const Table table = in_time_order(file, context);
    Tally most;
    for (const Column& column : table.columns) {
      if (column.name == "time") continue;
      const Tally tally = add_means(table.times("time"), table.numbers(column.name), columns[column.name]);
      most = {std::max(most.incomplete, tally.incomplete), std::max(most.repeated, tally.repeated)};
    }
    if (most.incomplete > 0)
      context.notice("{}: dropped {} with samples missing", file.source(), count_of(most.incomplete, "day"));
    if (most.repeated > 0)
      context.notice("{}: left out {} that an earlier file gives", file.source(), count_of(most.repeated, "day"));
  }
  Times times;
  for (const auto& [name, days] : columns) {
    Times joined;
    std::ranges::set_union(times, days | std::views::keys, std::back_inserter(joined));
    times = std::move(joined);
  }
  if (times.empty())
    throw InputError("{}: the angular momentum holds no whole day; check its times", files.front().source());
  Table result{.columns = {{"time", times}}};
  for (const auto& [name, days] : columns) {
    Numbers values;
    auto day = days.begin();
    for (const Time time : times) values.push_back(day != days.end() && day->first == time ? (day++)->second : missing);
    result.columns.push_back({name, std::move(values)});
  }
  return result;
}

Series angular_momentum_series(const Table& means) {
  std::vector<std::string> names;
  for (const Column& column : means.columns) {
    if (column.name != "time") names.push_back(column.name);
  }
  Series series = to_series(means, std::move(names), one_day);
  series.start += one_day;
  return series;
}

}  // namespace terracast::eop
