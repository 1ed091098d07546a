// Earth orientation in a table with named columns.
#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

using Kind = ColumnSpec::Kind;

Schema eop_schema() {
  const std::vector<Unit> angles{
      {"arcsec"},    {"arcsecond"}, {"arcseconds"}, {"as"},        {"\""},
      {"mas", 1e-3}, {"uas", 1e-6}, {"µas", 1e-6},  {"deg", 3600}, {"rad", 206264.80624709636}};
  const std::vector<Unit> times{{"s"}, {"sec"}, {"seconds"}, {"ms", 1e-3}};
  Schema schema{{"time", Kind::time}};
  for (const EopField& field : eop_fields()) {
    ColumnSpec& spec =
        schema.emplace_back(std::string(field.name), Kind::number, field.name == "x" || field.name == "y");
    if (field.quantity == EopField::Quantity::angle) spec.units = angles;
    if (field.quantity == EopField::Quantity::time) spec.units = times;
    if (field.name == "x") spec.aliases = {"xp", "x_pole", "pm_x", "pole_x"};
    if (field.name == "y") spec.aliases = {"yp", "y_pole", "pm_y", "pole_y"};
    if (field.name == "ut1_utc") spec.aliases = {"dut1"};
  }
  schema.insert(schema.end(), {{"ut1_flag", Kind::text, false},
                               {"nutation_flag", Kind::text, false, {"nut_flag"}},
                               {"flag", Kind::text, false, {"pm_flag", "pole_flag", "data_type", "type"}}});
  return schema;
}

/// `flag` holds for UT1 and nutation too, unless they have their own.
EopFile read_flagged(LineReader& lines, const Schema& schema) {
  Table table = read_table(lines, schema);
  std::vector<EopFlags> predicted(table.rows());
  for (const auto& [name, flag] :
       {std::pair{"flag", &EopFlags::pole}, {"ut1_flag", &EopFlags::ut1}, {"nutation_flag", &EopFlags::nutation}}) {
    const Texts* given = table.has(name) ? &table.texts(name) : nullptr;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string text = given == nullptr ? "" : lower((*given)[row]);
      predicted[row].*flag = text.empty() ? predicted[row].pole : text == "p" || text.starts_with("pred");
    }
    table.remove(name);
  }
  return split_by_flags(std::move(table), predicted);
}

}  // namespace

EopFile read_tidy_eop(LineReader& lines) { return read_flagged(lines, eop_schema()); }

EopFile read_vintages(LineReader& lines) {
  Schema schema = eop_schema();
  schema.back().required = true;
  schema.push_back({"issued", Kind::time, true, {"issue_date"}});
  EopFile file = read_flagged(lines, schema);
  // An archive cut from finals files keeps their mas. The offsets stay near 1 mas, so the two units cannot be confused.
  const bool in_mas =
      std::ranges::any_of(file.observed.numbers_or_missing("dx"), [](double dx) { return std::abs(dx) > 0.02; });
  for (Table* table : {&file.observed, &file.predicted}) {
    for (Column& column : table->columns) {
      if (!in_mas || (!column.name.starts_with("dx") && !column.name.starts_with("dy"))) continue;
      for (double& value : std::get<Numbers>(column.cells)) value = from_thousandths(value);
    }
  }
  return file;
}

}  // namespace terracast
