#include "records.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/resample.hpp"

namespace terracast::series {
namespace {

constexpr Duration mean_month = std::chrono::months{1};

int month_number(Time time) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(time)};
  return 12 * static_cast<int>(date.year()) + static_cast<int>(static_cast<unsigned>(date.month()));
}

/// The months in a step, if the rows' spacing varies as the calendar's does; otherwise 0.
int months_in(const Times& times) {
  const Duration usual = usual_step(times);
  const auto months = static_cast<int>((usual + mean_month / 2) / mean_month);
  const bool is_even =
      std::ranges::all_of(times, [&](Time time) { return (time - times.front()) % usual == Duration::zero(); });
  return !is_even && std::chrono::abs(usual - months * mean_month) < 3 * one_day ? months : 0;
}

/// The rows with their times on even steps of the mean length of that many months.
Table on_even_months(Table rows) {
  auto& times = std::get<Times>(rows.column("time").cells);
  const Time start = times.front();
  for (Time& time : times) time = start + (month_number(time) - month_number(start)) * mean_month;
  if (const auto twice = std::ranges::adjacent_find(times); twice != times.end()) {
    throw InputError("{}: the series is monthly, but this month has a second row",
                     rows.where(static_cast<std::size_t>(twice - times.begin()) + 1));
  }
  return rows;
}

}  // namespace

std::vector<Record> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                               const Context& context) {
  const Range range{options.least.value_or(Range{}.least), options.most.value_or(Range{}.most)};
  if (range.least >= range.most) throw InputError("--min must be below --max");
  std::vector<Resampled> columns;
  for (const std::string& name : options.columns) columns.push_back({name});
  const Times& first_times = stations.front().rows.times("time");
  const int months = options.step ? 0 : months_in(first_times);
  const Duration step = months > 0 ? months * mean_month : options.step.value_or(usual_step(first_times));

  std::vector<Record> records;
  for (const auto& [name, rows] : stations) {
    records.push_back({.station = name,
                       .series = on_steps(months > 0 ? on_even_months(rows) : rows, columns, step, context),
                       .targets = columns.size(),
                       .months = months,
                       .range = range});
  }
  return records;
}

}  // namespace terracast::series
