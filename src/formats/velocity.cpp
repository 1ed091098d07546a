#include "terracast/formats/velocity.hpp"

#include <algorithm>
#include <cmath>

#include "positions.hpp"
#include "ranges.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/table_reader.hpp"
#include "terracast/stats/summary.hpp"
#include "velocity_layouts.hpp"

namespace terracast {
namespace {

constexpr std::array<std::string_view, 6> rate_columns{"ve", "vn", "vu", "se", "sn", "su"};

Schema velocity_schema(bool needs_velocity) {
  using enum ColumnSpec::Kind;
  const std::vector<Unit> rates{{"mm/yr"},     {"mm/y"},     {"mm/a"},      {"mm/year"},
                                {"mmyr"},      {"mm"},       {"cm/yr", 10}, {"cm/a", 10},
                                {"m/yr", 1e3}, {"m/y", 1e3}, {"m/a", 1e3},  {"m/year", 1e3}};
  Schema schema = position_schema();
  schema.insert(
      schema.end(),
      {{"ve",
        number,
        needs_velocity,
        {"v_east", "vel_e", "e_vel", "east_vel", "vel_east", "velocity_east", "east_velocity", "east"},
        rates},
       {"vn",
        number,
        needs_velocity,
        {"v_north", "vel_n", "n_vel", "north_vel", "vel_north", "velocity_north", "north_velocity", "north"},
        rates},
       {"se",
        number,
        false,
        {"sve", "dve", "sig_e", "e_sig", "sigma_e", "sigma_east", "sig_ve", "std_east", "ve_err", "ve_sigma"},
        rates},
       {"sn",
        number,
        false,
        {"svn", "dvn", "sig_n", "n_sig", "sigma_n", "sigma_north", "sig_vn", "std_north", "vn_err", "vn_sigma"},
        rates},
       {"corr", number, false, {"corr_en", "cor_en", "cen", "rho", "sne", "correlation"}},
       {"vu", number, false, {"v_up", "vel_u", "u_vel", "up_vel", "vel_up", "velocity_up", "up_velocity", "up"}, rates},
       {"su",
        number,
        false,
        {"svu", "dvu", "sig_u", "u_sig", "sigma_u", "sigma_up", "sig_vu", "std_up", "vu_err", "vu_sigma"},
        rates}});
  return schema;
}

struct Read {
  Table table;
  const VelocityLayout* layout = nullptr;
  bool states_unit = false;
};

/// Named columns win over a layout, unless they merely label it.
Read read_either(LineReader& lines, bool for_points) {
  const Schema schema = velocity_schema(!for_points);
  const VelocityLayout* layout = find_layout(lines, for_points);
  const auto [header, separator, cells] = header_of(lines, schema);
  const bool states_unit =
      std::ranges::any_of(header, [](const Binding& b) { return !b.spec.units.empty() && !b.unit.empty(); });
  const auto agrees = [layout](const Binding& b) {
    return std::ranges::contains(layout->columns, std::pair<std::string_view, std::size_t>(b.spec.name, b.cell));
  };
  if (layout != nullptr && separator == ' ' && !states_unit && std::ranges::all_of(header, agrees)) {
    return {read_layout(lines, *layout), layout};
  }
  Table table = read_table(lines, schema);
  const bool has_unit = std::ranges::any_of(table.columns, [](const Column& column) { return !column.unit.empty(); });
  return {std::move(table), nullptr, has_unit};
}

/// The median size of the stated, non-zero values; NaN if there are none.
double typical(const Table& table, std::string_view east, std::string_view north) {
  Numbers sizes = table.numbers_or_missing(east);
  sizes.append_range(table.numbers_or_missing(north));
  for (double& size : sizes) size = std::abs(size);
  std::erase_if(sizes, [](double size) { return std::isnan(size) || size == 0; });
  return median(sizes);
}

/// No GNSS network resolves 0.01 mm/yr, and no plate moves 0.15 m/yr throughout.
bool looks_like_metres(const Table& table) {
  const double error = typical(table, "se", "sn");
  return typical(table, "ve", "vn") < 0.15 && (std::isnan(error) || error < 0.01);
}

/// A header may state the unit of some columns only. The others are in mm/yr, unless they are too small for that.
void check_unstated_units(const Table& table) {
  for (const Column& column : table.columns) {
    if (!column.unit.empty() || !std::ranges::contains(rate_columns, column.name)) continue;
    if (const double size = typical(table, column.name, ""); size < (column.name.starts_with('v') ? 0.1 : 0.01)) {
      throw InputError("{}: {} states no unit and is typically {:.2g}; say which with --unit m/yr or mm/yr",
                       table.where(0), column.name, size);
    }
  }
}

double millimetres_per_unit(const Read& read, const std::optional<std::string>& unit, const Context& context) {
  if (read.layout != nullptr && read.layout->in_metres) return 1000;
  if (unit == "m/yr") return 1000;
  if (unit) return unit == "cm/yr" ? 10 : 1;
  if (read.states_unit) check_unstated_units(read.table);
  if (read.states_unit || !looks_like_metres(read.table)) return 1;
  if (read.layout != nullptr && read.layout->name == "StrainTool" && !std::isnan(typical(read.table, "se", "sn"))) {
    context.notice("{}: the errors are too small for mm/yr; reading m/yr", read.table.source());
    return 1000;
  }
  throw InputError(
      "{}: the velocities are typically {:.2g}, which looks like m/yr; say which with --unit m/yr or mm/yr",
      read.table.where(0), typical(read.table, "ve", "vn"));
}

void to_millimetres(Table& table, double factor) {
  constexpr double overflow_mark = 99.999999;  // MIDAS's, in m/yr.
  for (const std::string_view name : rate_columns) {
    if (!table.has(name) || factor == 1 || !table.column(name).unit.empty()) continue;
    for (double& value : std::get<Numbers>(table.column(name).cells)) {
      value = std::abs(value) == overflow_mark ? missing : std::round(value * factor * 1e9) / 1e9;
    }
  }
}

void check_errors(Table& table, const Context& context) {
  for (const char* name : {"se", "sn", "su"}) check_range(table, name, 0, 1e6, "a standard error");
  check_range(table, "corr", -1, 1, "a correlation; are the columns in another order?");
  for (const char* name : {"ve", "vn", "vu"}) check_range(table, name, -1e7, 1e7, "a velocity in mm/yr");
  if (table.has("corr") && std::ranges::all_of(table.numbers("corr"), [](double corr) { return corr == 1; })) {
    std::ranges::fill(std::get<Numbers>(table.column("corr").cells), 0.0);
    context.notice("{}: the correlation is 1 throughout, a filler; using 0", table.source());
  }
  const auto is_zero = [](double value) { return value == 0; };
  if (table.has("vu") && std::ranges::all_of(table.numbers("vu"), is_zero)) {
    table.remove("vu");
    table.remove("su");
    context.notice("{}: the vertical rate is 0 throughout, a filler; leaving it out", table.source());
  }
}

}  // namespace

Table read_velocities(LineReader& lines, const std::optional<std::string>& unit, const Context& context) {
  Read read = read_either(lines, false);
  check_positions(read.table);
  to_millimetres(read.table, millimetres_per_unit(read, unit, context));
  check_errors(read.table, context);
  if (read.layout != nullptr) {
    std::ranges::stable_partition(read.table.columns, [](const Column& column) { return column.name == "station"; });
    context.notice("{}: read {} as {}", lines.name(), count_of(read.table.rows(), "row"), read.layout->name);
  }
  return std::move(read.table);
}

Table read_points(LineReader& lines) {
  Read read = read_either(lines, true);
  check_positions(read.table);
  const bool in_metres =
      read.layout != nullptr &&
      (read.layout->in_metres || (read.layout->name == "StrainTool" && looks_like_metres(read.table)));
  to_millimetres(read.table, in_metres ? 1000 : 1);
  return std::move(read.table);
}

}  // namespace terracast
