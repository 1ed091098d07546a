#include "terracast/core/series.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr Duration::rep most_steps = 50'000'000;

/// Completes row `kept` from its repetition `repeat`.
void merge_rows(Table& table, std::size_t kept, std::size_t repeat) {
  for (Column& column : table.columns) {
    auto* numbers = std::get_if<Numbers>(&column.cells);
    if (numbers == nullptr || std::isnan((*numbers)[repeat])) continue;
    double& value = (*numbers)[kept];
    if (!std::isnan(value) && value != (*numbers)[repeat]) {
      throw InputError("{}: {} on {} is {}, but {} gives {}; remove one of the rows", table.where(repeat), column.name,
                       format_time(table.times("time")[kept]), (*numbers)[repeat], table.where(kept), value);
    }
    value = (*numbers)[repeat];
  }
}

}  // namespace

SeriesView SeriesView::until(Time cutoff) const {
  const std::size_t count = cutoff < start ? 0 : static_cast<std::size_t>((cutoff - start) / step) + 1;
  return {start, step, names, values.row_range(0, std::min(count, size()))};
}

SeriesView SeriesView::last(std::size_t count) const {
  count = std::min(count, size());
  return {time(size() - count), step, names, values.last_rows(count)};
}

double SeriesView::at(Time when, std::size_t variable) const {
  if (when < start || when > end() || (when - start) % step != Duration::zero()) return missing;
  return values(static_cast<std::size_t>((when - start) / step), variable);
}

bool SeriesView::complete_at(Time when) const {
  for (std::size_t variable = 0; variable < values.cols(); ++variable) {
    if (std::isnan(at(when, variable))) return false;
  }
  return size() > 0;
}

Series copy_of(SeriesView series) {
  return {series.start, series.step, {series.names.begin(), series.names.end()}, Matrix(series.values)};
}

Series spliced(SeriesView history, SeriesView newer) {
  if (newer.start <= history.start) return copy_of(newer);
  const auto offset = static_cast<std::size_t>((newer.start - history.start) / history.step);
  Series result{history.start,
                history.step,
                {history.names.begin(), history.names.end()},
                Matrix(offset + newer.size(), newer.values.cols(), missing)};
  result.values.place(history.until(newer.start - newer.step).values, 0);
  result.values.place(newer.values, offset);
  return result;
}

Table rows_until(const Table& table, std::optional<Time> until) {
  const Times& times = table.times("time");
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (!until || times[row] <= *until) rows.push_back(row);
  }
  return rows.size() == times.size() ? table : table.select(rows);
}

Table in_time_order(Table table, const Context& context) {
  const Times& times = table.times("time");
  if (std::ranges::adjacent_find(times, std::greater_equal{}) == times.end()) return table;
  std::vector<std::size_t> order = first_indices(times.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });
  std::vector<std::size_t> kept;
  for (const std::size_t row : order) {
    if (!kept.empty() && times[kept.back()] == times[row]) {
      merge_rows(table, kept.back(), row);
    } else {
      kept.push_back(row);
    }
  }
  if (kept.size() < order.size()) {
    context.notice("{}: merged {}", table.source(), count_of(order.size() - kept.size(), "repeated row"));
  }
  return table.select(kept);
}

Series to_series(const Table& table, std::vector<std::string> names, Duration step) {
  const Times& times = table.times("time");
  if (times.empty()) return {{}, step, std::move(names), {}};
  const auto last_step = (times.back() - times.front()) / step;
  if (last_step >= most_steps) {
    throw InputError("{}: {} is more than {} steps after the first row; is a year mistyped?",
                     table.where(times.size() - 1), format_time(times.back()), most_steps);
  }
  Matrix values(static_cast<std::size_t>(last_step) + 1, names.size(), missing);
  for (std::size_t variable = 0; variable < names.size(); ++variable) {
    if (!table.has(names[variable])) continue;
    const Numbers& numbers = table.numbers(names[variable]);
    for (std::size_t row = 0; row < times.size(); ++row) {
      const Duration elapsed = times[row] - times.front();
      if (elapsed % step != Duration::zero()) {
        throw InputError("{}: {} is not a whole number of {} steps after the first row, {}", table.where(row),
                         format_time(times[row]), format_duration(step), format_time(times.front()));
      }
      values(static_cast<std::size_t>(elapsed / step), variable) = numbers[row];
    }
  }
  return {times.front(), step, std::move(names), std::move(values)};
}

}  // namespace terracast
