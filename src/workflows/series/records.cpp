#include "records.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/resample.hpp"
#include "terracast/stats/summary.hpp"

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

/// A series has no physical range to check. But one value 50 times the others' whole range away is a code for a gap
/// or a slip of the hand, and would ruin every fit.
void check_far_values(const Table& rows, const std::string& name, const CommonOptions& options) {
  constexpr std::size_t fewest_levels = 20;
  const Numbers values = rows.numbers_or_missing(name);
  Numbers levels = values;
  std::erase_if(levels, [](double value) { return std::isnan(value); });
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  if (levels.size() < fewest_levels) return;
  const double low = levels[1];
  const double high = levels[levels.size() - 2];
  const bool too_low = low - levels.front() > 50 * (high - low) && options.least.value_or(low) > levels.front();
  const bool too_high = levels.back() - high > 50 * (high - low) && options.most.value_or(high) < levels.back();
  if (!too_low && !too_high) return;
  const double far = too_low ? levels.front() : levels.back();
  throw InputError("{}: {} is {}, but otherwise about {} to {}; empty the cell, or if it is real, give a {} beyond it",
                   rows.where(static_cast<std::size_t>(std::ranges::find(values, far) - values.begin())), name, far,
                   low, high, too_low ? "--min" : "--max");
}

}  // namespace

std::vector<StationSeries> records_of(std::span<const StationRows> stations, const CommonOptions& options,
                                      const Context& context, const RollingModel* model) {
  const Range range{options.least.value_or(Range{}.least), options.most.value_or(Range{}.most)};
  if (range.least >= range.most) throw InputError("--min must be below --max");
  std::vector<Resampled> columns;
  for (const std::string& name : options.columns) columns.push_back({name});
  StationSeries like = model == nullptr ? StationSeries{} : model->stations.front().training;
  if (model == nullptr) {
    const Times& times = stations.front().rows.times("time");
    like.months = options.step ? 0 : months_in(times);
    like.series.step = like.months > 0 ? like.months * mean_month : options.step.value_or(usual_step(times));
  }

  std::vector<StationSeries> records;
  for (const auto& [name, rows] : stations) {
    for (const std::string& column : options.columns) check_far_values(rows, column, options);
    records.push_back(
        {.station = name,
         .series = on_steps(like.months > 0 ? on_even_months(rows) : rows, columns, like.series.step, context),
         .targets = columns.size(),
         .months = like.months});
  }
  if (model != nullptr) records = continued(*model, records, context);
  for (StationSeries& record : records) record.range = range;
  return records;
}

int decimals_for(std::span<const StationSeries> records) {
  constexpr std::size_t sample = 20;  // The first changes only, so that later rows cannot alter an earlier forecast.
  int decimals = 0;
  for (const StationSeries& record : records) {
    for (std::size_t target = 0; target < record.targets; ++target) {
      const auto values = record.series.values.col(target);
      std::vector<double> changes;
      double before = 0;
      for (std::size_t row = 0; row < values.size() && changes.size() < sample; ++row) {
        const double change = std::abs(values[row] - before);
        if (!std::isnormal(change)) continue;
        changes.push_back(change);
        before = values[row];
      }
      if (!changes.empty())
        decimals = std::max(decimals, 5 - static_cast<int>(std::floor(std::log10(median(changes)))));
    }
  }
  return std::min(decimals, 300);
}

}  // namespace terracast::series
