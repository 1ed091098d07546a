#include "terracast/forecast/window.hpp"

#include <cmath>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/signal/gaps.hpp"

namespace terracast {
namespace {

bool has_gaps(MatrixView values) {
  for (std::size_t v = 0; v < values.cols(); ++v) {
    if (has_missing(values.col(v))) return true;
  }
  return false;
}

/// The rows after the last gap that is too long to fill. The first and last are complete.
SeriesView since_long_gap(SeriesView recent, const Window& window) {
  if (!recent.complete_at(recent.end())) return recent.last(0);
  std::size_t kept = 1;
  constexpr std::size_t run = 128;  // Whole runs are passed over at once.
  while (kept + run <= recent.size() && !has_gaps(recent.last(kept + run).first(run).values)) kept += run;
  for (std::size_t count = kept + 1; count <= recent.size() && count - kept <= window.longest_gap + 1; ++count) {
    if (recent.complete_at(recent.time(recent.size() - count))) kept = count;
  }
  return recent.last(kept);
}

/// The window without gaps: a view of the history itself if it has none, otherwise of `repaired`.
SeriesView filled(SeriesView history, const Window& window, Series& repaired) {
  const SeriesView recent = history.last(window.length);
  const bool is_whole = !has_gaps(recent.values);
  const SeriesView rows = is_whole ? recent : since_long_gap(recent, window);
  if (rows.size() < window.shortest) {
    const bool cut_by_gap = rows.size() < recent.size();
    throw TooLittleHistory("the method needs {} of observations, but has {} up to {}{}",
                           format_duration(history.step * window.shortest), format_duration(history.step * rows.size()),
                           format_time(history.end()), cut_by_gap ? ", since a long gap" : "");
  }
  if (is_whole || !has_gaps(rows.values)) return rows;
  repaired = copy_of(rows);
  for (std::size_t v = 0; v < rows.values.cols(); ++v) {
    const auto absent = std::ranges::count_if(rows.values.col(v), [](double value) { return std::isnan(value); });
    if (std::cmp_greater(5 * absent, rows.size())) {
      throw TooLittleHistory("{} is missing at {} of the {} steps of {} up to {}; at most a fifth can be interpolated",
                             rows.names[v], absent, rows.size(), format_duration(rows.step), format_time(rows.end()));
    }
    fill_gaps(repaired.values.col(v));
  }
  return repaired;
}

}  // namespace

std::unique_ptr<Forecaster> on_window(Window window, std::unique_ptr<Forecaster> forecaster) {
  return on_prepared([window](SeriesView history, Series& storage) { return filled(history, window, storage); },
                     std::move(forecaster));
}

}  // namespace terracast
