#include "terracast/formats/angular_momentum.hpp"

#include <array>
#include <cmath>
#include <filesystem>

#include "eop_rows.hpp"
#include "line_fields.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

struct Fluid {
  std::string_view name;
  std::string_view in_header;
};

constexpr std::array<Fluid, 4> fluids{
    {{"slam", "sea-level"}, {"ham", "hydrolog"}, {"oam", "ocean"}, {"aam", "atmospher"}}};
constexpr std::array<std::string_view, 6> terms{"mass1", "mass2", "mass3", "motion1", "motion2", "motion3"};
constexpr std::size_t date_fields = 5;  // Year, month, day, hour, MJD.
constexpr double largest_value = 1e-4;  // Real values stay below 1e-5, even with their mean.

std::optional<Time> native_epoch(std::span<const std::string_view> fields) {
  if (fields.size() < date_fields || fields[0].size() != 4) return std::nullopt;
  return dated_mjd({{fields[0], fields[1], fields[2], fields[4]}});
}

/// The text above the first native row, if there is one.
std::optional<std::string_view> native_header(std::string_view ahead) {
  std::size_t start = 0;
  for (int count = 0; count < 100 && start < ahead.size(); ++count) {
    const std::string_view line = ahead.substr(start, ahead.find('\n', start) - start);
    const auto fields = words(line);
    const bool is_row = native_epoch(fields) && (fields.size() == date_fields + 3 || fields.size() == date_fields + 6);
    if (is_row && std::abs(parse_number(fields[date_fields]).value_or(1)) < largest_value)
      return ahead.substr(0, start);
    start += line.size() + 1;
  }
  return std::nullopt;
}

std::string_view fluid_of(const std::string& path, std::string_view header) {
  std::string name = lower(std::filesystem::path(path).filename().string());
  std::ranges::replace_if(name, [](char c) { return !is_letter(c); }, ' ');
  for (const Fluid& fluid : fluids) {
    if (std::ranges::contains(words(name), fluid.name)) return fluid.name;
  }
  const std::string text = lower(header);
  const auto mention = [&](const Fluid& fluid) { return text.find(fluid.in_header); };
  if (const Fluid* first = std::ranges::min_element(fluids, {}, mention); mention(*first) != std::string::npos)
    return first->name;
  throw InputError("{}: nothing says which fluid this is; put AAM, OAM, HAM or SLAM in the file's name", path);
}

Table read_native(LineReader& lines, std::string_view header) {
  const std::string_view fluid = fluid_of(lines.name(), header);
  for (auto count = std::ranges::count(header, '\n'); count > 0; --count) std::ignore = lines.next();
  std::vector<std::string> names;
  LineRows rows(lines);
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    const auto time = native_epoch(fields.all());
    if (!time)
      throw lines.error("{} does not start with a date, an hour and the MJD; is the file truncated?", quote(*line));
    if (names.empty()) {
      for (const std::string_view term : std::span(terms).first(fields.size() - date_fields))
        names.push_back(fmt::format("{}_{}", fluid, term));
    }
    TableBuilder& row = rows.row().time("time", *time);
    for (std::size_t i = 0; i < names.size(); ++i) row.number(names[i], fields.number(date_fields + i));
  }
  return rows.finish("values");
}

Schema tidy_schema() {
  Schema schema{{"time", ColumnSpec::Kind::time}};
  for (const Fluid& fluid : fluids) {
    for (const std::string_view term : terms)
      schema.push_back({fmt::format("{}_{}", fluid.name, term), ColumnSpec::Kind::number, false});
  }
  return schema;
}

bool has_tidy_header(const LineReader& lines) {
  return std::ranges::any_of(header_of(lines, tidy_schema()).bindings, [](const Binding& column) {
    return column.spec.name.contains("_mass") || column.spec.name.contains("_motion");
  });
}

}  // namespace

Table read_angular_momentum(LineReader& lines) {
  const auto header = has_tidy_header(lines) ? std::nullopt : native_header(lines.peek());
  Table table = header ? read_native(lines, *header) : read_table(lines, tidy_schema());
  if (table.columns.size() < 2)
    throw InputError("{}: found no angular momentum, such as a column aam_mass1", lines.name());
  for (const Column& column : table.columns) {
    const auto* numbers = std::get_if<Numbers>(&column.cells);
    for (std::size_t row = 0; numbers != nullptr && row < numbers->size(); ++row) {
      if (std::abs((*numbers)[row]) > largest_value) {
        throw InputError(
            "{}: {} is {}, but angular momentum functions are dimensionless and near 1e-7; is the file truncated?",
            table.where(row), column.name, (*numbers)[row]);
      }
    }
  }
  return table;
}

bool holds_angular_momentum(const LineReader& lines) {
  if (has_tidy_header(lines)) return header_of(lines, {{"x"}, {"y"}}).bindings.empty();
  return native_header(lines.peek()).has_value();
}

}  // namespace terracast
