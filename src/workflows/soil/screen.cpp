#include <algorithm>
#include <cmath>
#include <map>

#include "records.hpp"
#include "terracast/core/recent.hpp"
#include "terracast/core/soil_columns.hpp"

namespace terracast::soil {
namespace {

struct Spell {
  std::string variable;
  std::string_view problem;
  std::size_t first;
  std::size_t last;
};

class Screen {
 public:
  Screen(SeriesView series, std::size_t depths)
      : series_(series), rain_(series.values.col(depths)), day_(static_cast<std::size_t>(one_day / series.step)) {
    find_frost(series.values.col(depths + 1));
    for (std::size_t depth = 0; depth < depths; ++depth) {
      find_stuck(depth);
      find_spikes(depth);
    }
  }

  std::vector<Spell> spells;

 private:
  void find_frost(std::span<const double> temperature) {
    RunningMean recent(3 * static_cast<double>(day_));
    for (std::size_t row = 0; row < temperature.size(); ++row) {
      if (std::isnan(temperature[row])) continue;
      recent.add(temperature[row]);
      if (recent() >= 0) continue;
      if (spells.empty() || spells.back().last + day_ < row) spells.push_back({"soil", "frozen", row, row});
      spells.back().last = row;
    }
  }

  void find_stuck(std::size_t depth) {
    const auto values = series_.values.col(depth);
    const bool is_shallow = moisture_depth(series_.names[depth]) <= 20;
    for (std::size_t first = 0, end = 1; first < values.size(); first = end++) {
      while (end < values.size() && values[end] == values[first]) ++end;
      if (end - first >= 60 * day_ || (is_shallow && end - first >= 7 * day_ && rain_in(first, end - day_) >= 25)) {
        spells.push_back({series_.names[depth], "stuck", first, end - 1});
      }
    }
  }

  void find_spikes(std::size_t depth) {
    const auto values = series_.values.col(depth);
    for (std::size_t row = 1; row + 1 < values.size(); ++row) {
      const double jump = values[row] - values[row - 1];
      const bool is_lone = std::abs(jump) > 0.05 && std::abs(values[row + 1] - values[row - 1]) < std::abs(jump) / 4;
      if (is_lone && (jump < 0 || rain_in(row - 1, row + 1) < 1))
        spells.push_back({series_.names[depth], "spike", row, row});
    }
  }

  [[nodiscard]] double rain_in(std::size_t first, std::size_t end) const {
    return std::ranges::fold_left(rain_.subspan(first, end - first), 0.0,
                                  [](double total, double mm) { return total + std::fmax(mm, 0); });
  }

  SeriesView series_;
  std::span<const double> rain_;
  std::size_t day_;
};

}  // namespace

void report_problems(std::span<const StationSeries> records, std::optional<Time> until, const Context& context) {
  for (const StationSeries& record : records) {
    const SeriesView series = record.series.view().until(until.value_or(record.series.view().end()));
    std::map<std::pair<std::string_view, std::string>, std::vector<Spell>> by_kind;
    for (const Spell& spell : Screen(series, record.targets).spells)
      by_kind[{spell.problem, spell.variable}].push_back(spell);
    for (const auto& [kind, spells] : by_kind) {
      const bool goes_on = spells.back().last + 1 == series.size();
      context.notice("{}: {} ({}), {} {}; soil screen lists them", record.label(kind.second), kind.first,
                     count_of(spells.size(), "time"), goes_on ? "and still so at" : "last at",
                     format_time(series.time(spells.back().last)));
    }
  }
}

Table screen(std::span<const StationRows> stations, const CommonOptions& options, const Context& context) {
  const Table table{{{"station", Texts{}},
                     {"variable", Texts{}},
                     {"problem", Texts{}},
                     {"from", Times{}},
                     {"to", Times{}},
                     {"steps", Numbers{}}}};
  TableBuilder found;
  for (const StationSeries& record : records_of(stations, options, context)) {
    for (const Spell& spell : Screen(record.series, record.targets).spells) {
      found.row().text("station", record.station).text("variable", spell.variable).text("problem", spell.problem);
      found.time("from", record.time(spell.first))
          .time("to", record.time(spell.last))
          .count("steps", spell.last - spell.first + 1);
    }
  }
  const Table spells = found.finish();
  return spells.rows() > 0 ? spells : table;
}

}  // namespace terracast::soil
