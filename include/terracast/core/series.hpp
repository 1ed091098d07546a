#pragma once

#include <span>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/matrix.hpp"
#include "terracast/core/table.hpp"
#include "terracast/core/time.hpp"

namespace terracast {

/// A window on a Series. A model is handed one that ends at the cutoff, so it cannot reach a later observation.
struct SeriesView {
  Time start{};
  Duration step = one_day;
  std::span<const std::string> names;
  MatrixView values;  ///< One row per step, one column per name; gaps are `missing`.

  [[nodiscard]] std::size_t size() const { return values.rows(); }
  [[nodiscard]] Time time(std::size_t row) const { return start + static_cast<Duration::rep>(row) * step; }
  /// The time of the last row.
  [[nodiscard]] Time end() const { return time(size()) - step; }
  /// The rows at or before `cutoff`.
  [[nodiscard]] SeriesView until(Time cutoff) const;
  /// The first `count` rows, or all if there are fewer.
  [[nodiscard]] SeriesView first(std::size_t count) const;
  /// The last `count` rows, or all if there are fewer.
  [[nodiscard]] SeriesView last(std::size_t count) const;
  [[nodiscard]] SeriesView variables(std::size_t first, std::size_t count) const {
    return {start, step, names.subspan(first, count), values.col_range(first, count)};
  }
  /// `missing` outside the series and between its steps.
  [[nodiscard]] double at(Time when, std::size_t variable) const;
  /// Whether every variable was observed at that time.
  [[nodiscard]] bool complete_at(Time when) const;
};

/// Variables observed at a regular step.
struct Series {
  Time start{};
  Duration step = one_day;
  std::vector<std::string> names;
  Matrix values;

  [[nodiscard]] SeriesView view() const { return {start, step, names, values}; }
  operator SeriesView() const { return view(); }  // NOLINT(google-explicit-constructor): as string to string_view
};

[[nodiscard]] Series copy_of(SeriesView series);

/// How many gaps follow the last reading; all of them if there is none.
[[nodiscard]] std::size_t trailing_gap(std::span<const double> values);

/// The history with its last rows replaced, or continued, by `newer`, which has the same step and variables.
[[nodiscard]] Series spliced(SeriesView history, SeriesView newer);

/// The rows whose `time` is not after `until`.
[[nodiscard]] Table rows_until(const Table& table, std::optional<Time> until);

/// Sorts by the `time` column and merges repeated rows, with a notice.
/// @throws InputError where two rows for one time give different numbers or texts.
[[nodiscard]] Table in_time_order(Table table, const Context& context);

/// Guards whatever lays rising times on a regular step against a mistyped year.
/// @param where  names the place of the time at an index, for the message.
/// @throws InputError if a few times lie years from all the others, or the gaps would make the steps too many.
void check_span(std::span<const Time> times, Duration step, const std::function<std::string(std::size_t)>& where);

/// Lays the named columns of a table in time order on a regular step, counted from its first row.
/// A column that the table lacks stays missing.
/// @throws InputError for a row between steps, and as check_span() does.
[[nodiscard]] Series to_series(const Table& table, std::vector<std::string> names, Duration step);

}  // namespace terracast
