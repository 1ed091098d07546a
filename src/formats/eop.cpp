#include "terracast/formats/eop.hpp"

#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

using Kind = ColumnSpec::Kind;

const std::vector<Unit>& angle_units() {
  static const std::vector<Unit> units{
      {"arcsec"},    {"arcsecond"}, {"arcseconds"}, {"as"},        {"\""},
      {"mas", 1e-3}, {"uas", 1e-6}, {"µas", 1e-6},  {"deg", 3600}, {"rad", 206264.80624709636}};
  return units;
}

Schema pole_schema() {
  return {{"time", Kind::time},
          {"x", Kind::number, true, {"xp", "x_pole", "pm_x", "pole_x"}, angle_units()},
          {"y", Kind::number, true, {"yp", "y_pole", "pm_y", "pole_y"}, angle_units()},
          {"x_err", Kind::number, false, {}, angle_units()},
          {"y_err", Kind::number, false, {}, angle_units()},
          {"flag", Kind::text, false, {"pm_flag", "pole_flag", "data_type", "type"}}};
}

Schema tidy_schema() {
  const std::vector<Unit> time_units{{"s"}, {"sec"}, {"seconds"}, {"ms", 1e-3}};
  Schema schema = pole_schema();
  schema.insert(schema.end(), {{"ut1_utc", Kind::number, false, {"dut1"}, time_units},
                               {"lod", Kind::number, false, {}, time_units},
                               {"dx", Kind::number, false, {}, angle_units()},
                               {"dy", Kind::number, false, {}, angle_units()}});
  return schema;
}

bool is_predicted(const std::string& flag) { return lower(flag) == "p" || lower(flag).starts_with("pred"); }

struct Observations {
  Table table;
  std::size_t predicted_rows = 0;
};

Observations read_tidy(LineReader& lines) {
  Table table = read_table(lines, tidy_schema());
  if (!table.has("flag")) return {std::move(table)};
  const Texts& flags = table.texts("flag");
  std::vector<std::size_t> observed;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!is_predicted(flags[row])) observed.push_back(row);
  }
  table.remove("flag");
  return {table.select(observed), table.rows() - observed.size()};
}

/// Reads from the line after the header, which has `header_lines`.
Observations read_rows(LineReader& lines, std::size_t header_lines,
                       EopRow (&parse)(std::string_view, const LineReader&)) {
  TableBuilder builder;
  std::vector<std::uint32_t> line_numbers;
  std::size_t predicted_rows = 0;
  while (const auto line = lines.next()) {
    if (lines.line_number() <= header_lines || trim(*line).empty() || trim(*line).starts_with('#')) continue;
    const EopRow row = parse(*line, lines);
    if (row.pole_predicted) ++predicted_rows;
    if (std::isnan(row.x) && std::isnan(row.y) && std::isnan(row.ut1_utc)) continue;
    builder.row().time("time", row.time).number("x", row.x).number("y", row.y).number("ut1_utc", row.ut1_utc);
    builder.number("lod", row.lod).number("dx", row.dx).number("dy", row.dy);
    builder.number("x_err", row.x_err).number("y_err", row.y_err);
    line_numbers.push_back(lines.line_number());
  }
  return {builder.finish(lines.name(), std::move(line_numbers)), predicted_rows};
}

/// The IAU 1980 editions of both formats hold dPsi and dEps, tens of mas, where ours hold dX and dY, about 1 mas.
void drop_old_nutation(Table& table, const Context& context) {
  if (table.rows() == 0) return;
  const auto large = std::ranges::count_if(table.numbers("dx"), [](double dx) { return std::abs(dx) > 0.02; });
  if (std::cmp_less(4 * large, table.rows())) return;
  table.remove("dx");
  table.remove("dy");
  context.notice("{}: the nutation columns hold dPsi and dEps, not dX and dY, and are left out", table.source());
}

Observations read_any(LineReader& lines, const Context& context) {
  constexpr std::size_t most_header_lines = 100;
  const auto ahead = lines.peek();
  for (std::size_t start = 0, count = 0; start < ahead.size() && count < most_header_lines; ++count) {
    const std::string_view line = ahead.substr(start, ahead.find('\n', start) - start);
    start += line.size() + 1;
    if (!starts_finals_row(line) && !starts_c04_row(line)) continue;
    Observations result = read_rows(lines, count, starts_finals_row(line) ? parse_finals_row : parse_c04_row);
    drop_old_nutation(result.table, context);
    return result;
  }
  return read_tidy(lines);
}

}  // namespace

Table read_eop(LineReader& lines, const Context& context) {
  auto [table, predicted_rows] = read_any(lines, context);
  if (table.rows() == 0) throw InputError("{}: there are no observed rows", lines.name());
  if (predicted_rows > 0) {
    context.notice("{}: left out {} flagged as predicted", lines.name(), count_of(predicted_rows, "row"));
  }
  return std::move(table);
}

Table read_vintages(LineReader& lines) {
  Schema schema = pole_schema();
  schema.back().required = true;
  schema.push_back({"issued", Kind::time, true, {"issue_date"}});
  Table table = read_table(lines, schema);
  const Texts& given = table.texts("flag");
  Texts flags;
  for (std::size_t row = 0; row < table.rows(); ++row) flags.push_back(is_predicted(given[row]) ? "P" : "I");
  table.remove("flag");
  table.columns.push_back({"flag", std::move(flags)});
  return table;
}

}  // namespace terracast
