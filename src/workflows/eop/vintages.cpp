#include "terracast/workflows/eop/vintages.hpp"

#include <algorithm>
#include <map>

#include "terracast/core/error.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {

std::vector<Vintage> split_vintages(const Table& table, const Context& context) {
  struct Rows {
    std::vector<std::size_t> observed;
    std::vector<std::size_t> predicted;
  };
  const Times& issued = table.times("issued");
  const Texts& flag = table.texts("flag");
  std::map<Time, Rows> issues;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (issued[row] == no_time) throw InputError("{}: the row has no date of issue", table.where(row));
    Rows& rows = issues[issued[row]];
    (flag[row] == "P" ? rows.predicted : rows.observed).push_back(row);
  }

  std::vector<Vintage> vintages;
  for (const auto& [date, rows] : issues) {
    if (rows.observed.empty() || rows.predicted.empty()) {
      throw InputError("{}: the issue of {} needs both observed and predicted rows; is the file truncated?",
                       table.source(), format_time(date));
    }
    const Table predicted = checked_rows(table.select(rows.predicted), {}, context);
    Vintage vintage{pole_series(table.select(rows.observed), {}, context),
                    to_series(predicted, {"x", "y", "x_err", "y_err"}, one_day)};
    if (vintage.predicted.start != vintage.observed.view().end() + one_day) {
      throw InputError("{}: the predictions of {} do not start the day after its last observation", predicted.where(0),
                       format_time(date));
    }
    vintages.push_back(std::move(vintage));
  }
  std::ranges::stable_sort(vintages, {}, [](const Vintage& vintage) { return vintage.predicted.start; });
  return vintages;
}

}  // namespace terracast::eop
