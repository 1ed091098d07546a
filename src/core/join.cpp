#include "terracast/core/join.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/series.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

using IsTarget = std::function<bool(std::string_view)>;

/// Whether two of the tables give different values of one target at one time.
bool disagree(std::span<Table* const> tables, const IsTarget& is_target) {
  std::map<std::string, std::unordered_map<Time::rep, std::pair<const Table*, double>>> seen;
  for (const Table* table : tables) {
    const Times& times = table->times("time");
    for (const Column& column : table->columns) {
      if (!is_target(column.name)) continue;
      auto& by_time = seen[column.name];
      const auto& values = std::get<Numbers>(column.cells);
      for (std::size_t row = 0; row < values.size(); ++row) {
        if (std::isnan(values[row])) continue;
        const auto [source, value] =
            by_time.try_emplace(times[row].time_since_epoch().count(), table, values[row]).first->second;
        if (source != table && value != values[row]) return true;
      }
    }
  }
  return false;
}

std::string file_stem(const Table& table) {
  std::filesystem::path path = table.source();
  if (path.extension() == ".gz") path = path.stem();
  return path.stem();
}

void name_after_files(std::span<Table* const> tables) {
  std::set<std::string> stems;
  for (const Table* table : tables) stems.insert(file_stem(*table));
  for (Table* table : tables) {
    const std::string name = stems.size() == tables.size() ? file_stem(*table) : table->source();
    table->columns.push_back({"station", Texts(table->rows(), name)});
  }
}

/// A spreadsheet with merged cells names a station in its first row only.
void check_all_named(const Table& table) {
  const Texts& stations = table.texts("station");
  for (std::size_t row = 0; stations.levels().size() > 1 && row < stations.size(); ++row) {
    if (stations[row].empty()) throw InputError("{}: the row has no station, though others have", table.where(row));
  }
}

/// Takes the table apart column by column, so that it is never in memory twice.
std::vector<StationRows> by_station(Table table) {
  const Texts names = table.texts("station");
  table.remove("station");
  std::vector<std::vector<std::size_t>> rows(names.levels().size());
  for (std::size_t row = 0; row < names.size(); ++row) rows[names.code(row)].push_back(row);
  std::vector<Column> columns = std::exchange(table.columns, {});
  std::vector<StationRows> stations;
  for (std::size_t code = 0; code < rows.size(); ++code)
    stations.push_back({names.levels()[code], table.select(rows[code])});
  for (Column& column : columns) {
    Table one;
    one.columns.push_back(std::move(column));
    for (std::size_t code = 0; code < rows.size(); ++code)
      stations[code].rows.columns.push_back(std::move(one.select(rows[code]).columns.front()));
  }
  return stations;
}

/// Joins one station's parts, and counts the rows that repeat one with the same columns.
/// Rows of other columns that share a time are the join itself.
Table joined(std::vector<Table> parts, std::size_t& repeated) {
  std::vector<std::set<std::string>> kinds;
  std::vector<std::vector<Table>> alike;
  for (Table& part : parts) {
    std::set<std::string> kind;
    for (const Column& column : part.columns) kind.insert(column.name);
    const auto at = static_cast<std::size_t>(std::ranges::find(kinds, kind) - kinds.begin());
    if (at == kinds.size()) kinds.push_back(std::move(kind));
    alike.resize(kinds.size());
    repeated += part.rows();
    alike[at].push_back(std::move(part));
  }
  parts.clear();
  for (std::vector<Table>& group : alike)
    repeated -= parts.emplace_back(in_time_order(stacked(std::move(group)), {})).rows();
  return in_time_order(stacked(std::move(parts)), {});
}

}  // namespace

std::vector<StationRows> join_by_station(std::vector<Table> tables, const IsTarget& is_target, const Context& context) {
  const auto has_target = [&](const Table& table) {
    return std::ranges::any_of(table.columns, is_target, &Column::name);
  };
  std::vector<Table*> unnamed;
  for (Table& table : tables) {
    if (!table.has("station") && has_target(table)) unnamed.push_back(&table);
  }
  const bool some_named =
      std::ranges::any_of(tables, [&](const Table& t) { return t.has("station") && has_target(t); });
  const bool named_apart = some_named || (unnamed.size() > 1 && disagree(unnamed, is_target));
  const bool target_stays_unnamed = !named_apart && !unnamed.empty();
  if (named_apart) {
    name_after_files(unnamed);
  } else if (unnamed.size() > 1) {
    context.notice("joined {} as one station; give them a station column if they are not",
                   count_of(unnamed.size(), "file"));
  }

  std::vector<Table> shared;
  std::vector<std::string> names;
  std::map<std::string, std::vector<Table>> parts;
  for (Table& table : tables) {
    if (!table.has("station") || (target_stays_unnamed && table.texts("station").levels().size() == 1)) {
      table.remove("station");
      shared.push_back(in_time_order(std::move(table), context));
      continue;
    }
    check_all_named(table);
    for (auto& [name, rows] : by_station(std::move(table))) {
      if (!parts.contains(name)) names.push_back(name);
      parts[name].push_back(std::move(rows));
    }
  }
  if (names.empty()) names.emplace_back();

  std::vector<StationRows> stations;
  std::size_t repeated = 0;
  for (std::string& name : names) {
    std::vector<Table>& own = parts[name];
    own.insert(own.end(), shared.begin(), shared.end());
    stations.push_back({std::move(name), joined(std::move(own), repeated)});
  }
  if (repeated > 0) context.notice("merged {} of the same station and time", count_of(repeated, "repeated row"));
  return stations;
}

Table rows_of_station(const Table& table, std::string_view name) {
  if (!table.has("station")) return table;
  const Texts& stations = table.texts("station");
  if (name.empty() && stations.levels().size() == 1) return table;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < stations.size(); ++row) {
    if (stations[row] == name) rows.push_back(row);
  }
  return table.select(rows);
}

Table stacked(std::vector<StationRows> stations) {
  const bool named = std::ranges::any_of(stations, [](const StationRows& s) { return !s.name.empty(); });
  std::vector<Table> tables;
  for (StationRows& station : stations) {
    Table& rows = tables.emplace_back(std::move(station.rows));
    if (named) rows.columns.insert(rows.columns.begin(), {"station", Texts(rows.rows(), station.name)});
  }
  return stacked(std::move(tables));
}

}  // namespace terracast
