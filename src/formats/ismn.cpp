// The International Soil Moisture Network's three layouts: header and values, CEOP in separate files, and CEOP
// combined. Depths are in metres and times in UTC. Only the file's name says which variable the first two hold.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "line_fields.hpp"
#include "soil_layouts.hpp"
#include "terracast/core/soil_columns.hpp"

namespace terracast {
namespace {

bool is_date(std::string_view field) { return field.size() == 10 && field[4] == '/' && field[7] == '/'; }

bool is_ceop(std::string_view line) {
  const auto fields = words(line);
  return fields.size() >= 14 && is_date(fields[0]) && is_date(fields[2]);
}

/// ISMN's own description of its file names spells the variables out.
std::string short_name(std::string_view variable) {
  if (variable == "soil-moisture") return "sm";
  if (variable == "air-temperature") return "ta";
  return variable == "precipitation" ? "p" : std::string(variable);
}

/// The part of a name such as NET_NET_Station_sm_0.050000_0.050000_Probe_... that precedes the depths.
std::string variable_in(const std::string& path) {
  const std::string name = lower(std::filesystem::path(path).filename().string());
  const auto parts = split(name, '_');
  for (std::size_t i = 0; i + 2 < parts.size(); ++i) {
    if (parts[i + 1].contains('.') && parse_number(parts[i + 1]) && parse_number(parts[i + 2]))
      return short_name(parts[i]);
  }
  return "";
}

class IsmnRows {
 public:
  explicit IsmnRows(const LineReader& lines) : lines_(&lines), variable_(variable_in(lines.name())) {}

  [[nodiscard]] std::string column_at(double from, double to) const {
    if (variable_ == "p") return "precip";
    if (variable_ == "ta") return "temp";
    if (variable_ == "sm") return moisture_column(50 * std::abs(from + to));
    throw InputError("{}: an ISMN file's name must say that it holds _sm_, _p_ or _ta_, before the depths",
                     lines_->name());
  }

  /// Flags other than missing and out of range mark doubts, real wetting among them, so those values stay.
  void add(const LineFields& fields, std::string_view station, const std::string& column, std::size_t value_field) {
    const auto time = parse_time(fmt::format("{} {}", fields.text(0), fields.text(1)));
    if (!time) throw lines_->error("there is no such date or time");
    const double value = fields.number(value_field);
    const std::string_view flags = fields.text(value_field + 1);
    if (station != station_ || times_.empty() || times_.back() != *time) {
      station_ = station;
      stations_.push_back(station);
      times_.push_back(*time);
      numbers_.push_back(lines_->line_number());
    }
    Numbers& cells = columns_[column];
    cells.resize(times_.size(), missing);
    if (flags.contains('C')) ++out_of_range_;
    if (value > -999 && flags != "M" && !flags.contains('C')) cells.back() = value;
  }

  Table finish(const Context& context) {
    if (times_.empty()) throw InputError("{}: there are no rows under the header", lines_->name());
    if (out_of_range_ > 0)
      context.notice("{}: dropped {} flagged out of range", lines_->name(), count_of(out_of_range_, "value"));
    Table table{{{"station", std::move(stations_)}, {"time", times_}},
                Texts(times_.size(), lines_->name()),
                std::move(numbers_)};
    for (auto& [name, cells] : columns_) {
      cells.resize(times_.size(), missing);
      table.columns.push_back({name, std::move(cells)});
    }
    return table;
  }

 private:
  const LineReader* lines_;
  std::string variable_;
  std::string station_;
  Texts stations_;
  Times times_;
  std::vector<std::uint32_t> numbers_;
  std::map<std::string, Numbers> columns_;
  std::size_t out_of_range_ = 0;
};

void read_ceop(LineReader& lines, IsmnRows& rows) {
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (fields.size() == 0) continue;
    const std::size_t depth = fields.text(10) == "-" ? 11 : 10;
    const bool is_combined = !parse_number(fields.text(depth + 2));  // The soil temperature's flag.
    if (is_combined) {
      rows.add(fields, fields.text(6), moisture_column(100 * std::abs(fields.number(depth))), depth + 3);
    } else {
      rows.add(fields, fields.text(6), rows.column_at(fields.number(depth), fields.number(depth + 1)), depth + 2);
    }
  }
}

void read_header_and_values(LineReader& lines, IsmnRows& rows) {
  std::string station;
  std::string column;
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (fields.size() == 0) continue;
    if (column.empty()) {
      station = fields.text(2);
      column = rows.column_at(fields.number(6), fields.number(7));
    } else {
      rows.add(fields, station, column, 2);
    }
  }
}

}  // namespace

bool is_ismn(const LineReader& lines) {
  const std::string_view first = first_line_of(lines.peek());
  const auto fields = words(first);
  const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
  return is_ceop(first) ||
         (fields.size() >= 8 && !is_number(fields[0]) && !fields[0].contains('/') && is_letter(fields[0].front()) &&
          std::ranges::all_of(std::span(fields).subspan(3, 5), is_number));
}

Table read_ismn(LineReader& lines, const Context& context) {
  IsmnRows rows(lines);
  if (is_ceop(first_line_of(lines.peek()))) {
    read_ceop(lines, rows);
  } else {
    read_header_and_values(lines, rows);
  }
  return rows.finish(context);
}

std::vector<std::string> ismn_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = lower(entry.path().filename().string());
    const std::string variable = variable_in(name);
    const bool is_wanted = variable.empty() || variable == "sm" || variable == "p" || variable == "ta";
    if (is_wanted && (name.ends_with(".stm") || name.ends_with(".stm.gz"))) paths.push_back(entry.path());
  }
  if (paths.empty()) throw InputError("{}: the folder has no ISMN .stm file; name other files one by one", folder);
  std::ranges::sort(paths);
  return paths;
}

void prefer_first_probe(std::span<Table> tables, const Context& context) {
  std::map<std::pair<std::string, std::string>, Times> taken;  // Sorted, by station and column.
  for (Table& table : tables) {
    if (table.columns.size() != 3 || !table.has("station") || variable_in(table.source()).empty()) continue;
    Column& column = table.columns.back();
    auto& values = std::get<Numbers>(column.cells);
    Times& earlier = taken[{table.texts("station")[0], column.name}];
    Times added;
    std::size_t overlaps = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row])) continue;
      const Time time = table.times("time")[row];
      if (std::ranges::binary_search(earlier, time)) {
        values[row] = missing;
        ++overlaps;
      } else {
        added.push_back(time);
      }
    }
    earlier.append_range(added);
    std::ranges::sort(earlier);
    if (overlaps > 0)
      context.notice("{}: dropped {} that an earlier probe at that depth also gives", table.source(),
                     count_of(overlaps, "reading"));
  }
}

}  // namespace terracast
