#include "terracast/core/series.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_steps = 50'000'000;

bool is_empty(double cell) { return std::isnan(cell); }
bool is_empty(const std::string& cell) { return cell.empty(); }
std::string shown(double cell) { return fmt::to_string(cell); }
std::string shown(const std::string& cell) { return quote(cell); }

/// One cell for each time: the one that its rows give, if any does. `order` sorts the rows by time.
template <class Cells>
Cells merged(const Table& table, const std::string& name, const Cells& cells, std::span<const std::size_t> order) {
  const Times& times = table.times("time");
  Cells result;
  for (std::size_t i = 0; i < order.size();) {
    std::size_t kept = order[i];
    for (++i; i < order.size() && times[order[i]] == times[kept]; ++i) {
      const std::size_t repeat = order[i];
      if (is_empty(cells[kept])) kept = repeat;
      if (is_empty(cells[repeat]) || cells[repeat] == cells[kept]) continue;
      throw InputError("{}: {} on {} is {}, but {} gives {}; remove one of the rows", table.where(repeat), name,
                       format_time(times[kept]), shown(cells[repeat]), table.where(kept), shown(cells[kept]));
    }
    result.push_back(cells[kept]);
  }
  return result;
}

}  // namespace

std::size_t trailing_gap(std::span<const double> values) {
  const auto tail = std::ranges::find_last_if(values, [](double value) { return !std::isnan(value); });
  return tail.empty() ? values.size() : tail.size() - 1;
}

SeriesView SeriesView::until(Time cutoff) const {
  return first(cutoff < start ? 0 : static_cast<std::size_t>((cutoff - start) / step) + 1);
}

SeriesView SeriesView::first(std::size_t count) const {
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
  std::ranges::unique_copy(order, std::back_inserter(kept), {}, [&](std::size_t row) { return times[row]; });
  Table result = table.select(kept);
  if (kept.size() == order.size()) return result;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    if (const auto* numbers = std::get_if<Numbers>(&column.cells)) {
      result.columns[c].cells = merged(table, column.name, *numbers, order);
    } else if (const auto* texts = std::get_if<Texts>(&column.cells)) {
      result.columns[c].cells = merged(table, column.name, *texts, order);
    }
  }
  context.notice("{}: merged {}", table.source(), count_of(order.size() - kept.size(), "repeated row"));
  return result;
}

void check_span(std::span<const Time> times, Duration step, const std::function<std::string(std::size_t)>& where) {
  const std::size_t count = times.size();
  if (count < 2) return;
  std::size_t after = 1;
  for (std::size_t i = 2; i < count; ++i) {
    if (times[i] - times[i - 1] > times[after] - times[after - 1]) after = i;
  }
  const Duration gap = times[after] - times[after - 1];
  const Duration span = times.back() - times.front();
  const auto steps = static_cast<std::size_t>(span / step);
  const std::size_t beyond = std::min(after, count - after);
  const bool strays = count >= 20 && beyond <= 1 + count / 100 && gap > 366 * one_day && gap > span - gap;
  if (strays || steps > std::max<std::size_t>(100'000, 100 * count)) {
    throw InputError("{}: from {} to {} is a gap of {} steps of {}; is a year mistyped{}?",
                     where(beyond == after ? after - 1 : after), format_time(times[after - 1]),
                     format_time(times[after]), gap / step, format_duration(step),
                     strays ? "" : ", or the step too short");
  }
  if (steps >= most_steps) throw InputError("{}: more than the limit of {} steps", where(count - 1), most_steps);
}

Series to_series(const Table& table, std::vector<std::string> names, Duration step) {
  const Times& times = table.times("time");
  if (times.empty()) return {{}, step, std::move(names), {}};
  check_span(times, step, [&](std::size_t row) { return table.where(row); });
  const auto last_step = (times.back() - times.front()) / step;
  std::vector<std::size_t> places(times.size());
  for (std::size_t row = 0; row < times.size(); ++row) {
    const Duration elapsed = times[row] - times.front();
    if (elapsed % step != Duration::zero()) {
      throw InputError("{}: {} is not a whole number of {} steps after the first row, {}", table.where(row),
                       format_time(times[row]), format_duration(step), format_time(times.front()));
    }
    places[row] = static_cast<std::size_t>(elapsed / step);
  }
  Matrix values(static_cast<std::size_t>(last_step) + 1, names.size(), missing);
  for (std::size_t variable = 0; variable < names.size(); ++variable) {
    if (!table.has(names[variable])) continue;
    const Numbers& numbers = table.numbers(names[variable]);
    for (std::size_t row = 0; row < times.size(); ++row) values(places[row], variable) = numbers[row];
  }
  return {times.front(), step, std::move(names), std::move(values)};
}

}  // namespace terracast
