#include "terracast/workflows/eop/vintages.hpp"

#include <algorithm>
#include <map>

#include "terracast/core/error.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {

std::vector<Vintage> split_vintages(const Table& observed, const Table& predicted, const LeapSeconds& leap_seconds,
                                    const Context& context) {
  struct Rows {
    std::vector<std::size_t> observed;
    std::vector<std::size_t> predicted;
  };
  std::map<Time, Rows> issues;
  for (const auto& [table, list] : {std::pair{&observed, &Rows::observed}, {&predicted, &Rows::predicted}}) {
    const Times& issued = table->times("issued");
    for (std::size_t row = 0; row < issued.size(); ++row) {
      if (issued[row] == no_time) throw InputError("{}: the row has no date of issue", table->where(row));
      (issues[issued[row]].*list).push_back(row);
    }
  }

  std::vector<Vintage> vintages;
  for (const auto& [date, rows] : issues) {
    if (rows.observed.empty() || rows.predicted.empty()) {
      throw InputError("{}: the issue of {} needs both observed and predicted rows; is the file truncated?",
                       observed.source(), format_time(date));
    }
    const Table later = checked_rows(predicted.select(rows.predicted), {}, context);
    Vintage& vintage =
        vintages.emplace_back(observed_orientation(observed.select(rows.observed), leap_seconds, {}, context));
    vintage.predicted = predictions_after(vintage.observed, later);
    if (!vintage.predicted.has(Group::pole)) {
      throw InputError("{}: the predictions of {} do not start the day after its last observation", later.where(0),
                       format_time(date));
    }
  }
  std::ranges::stable_sort(vintages, {}, &Vintage::cutoff);
  return vintages;
}

}  // namespace terracast::eop
