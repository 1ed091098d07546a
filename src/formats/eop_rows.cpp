#include "eop_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

using enum EopField::Quantity;
constexpr auto pole = &EopFlags::pole;
constexpr auto ut1 = &EopFlags::ut1;
constexpr auto nutation = &EopFlags::nutation;

constexpr auto fields = std::to_array<EopField>({
    {"x", &EopRow::x, pole, angle},
    {"y", &EopRow::y, pole, angle},
    {"ut1_utc", &EopRow::ut1_utc, ut1, time},
    {"lod", &EopRow::lod, ut1, time},
    {"dx", &EopRow::dx, nutation, angle},
    {"dy", &EopRow::dy, nutation, angle},
    {"x_err", &EopRow::x_err, pole, angle},
    {"y_err", &EopRow::y_err, pole, angle},
    {"ut1_err", &EopRow::ut1_err, ut1, time},
    {"lod_err", &EopRow::lod_err, ut1, time},
    {"dx_err", &EopRow::dx_err, nutation, angle},
    {"dy_err", &EopRow::dy_err, nutation, angle},
    {"x_rate", &EopRow::x_rate, pole, other},
    {"y_rate", &EopRow::y_rate, pole, other},
    {"x_rate_err", &EopRow::x_rate_err, pole, other},
    {"y_rate_err", &EopRow::y_rate_err, pole, other},
    {"dpsi", &EopRow::dpsi, nutation, angle},
    {"deps", &EopRow::deps, nutation, angle},
    {"dpsi_err", &EopRow::dpsi_err, nutation, angle},
    {"deps_err", &EopRow::deps_err, nutation, angle},
    {"x_b", &EopRow::x_b, nullptr, angle},
    {"y_b", &EopRow::y_b, nullptr, angle},
    {"ut1_b", &EopRow::ut1_b, nullptr, time},
    {"dx_b", &EopRow::dx_b, nullptr, angle},
    {"dy_b", &EopRow::dy_b, nullptr, angle},
    {"tai_utc", &EopRow::tai_utc, ut1, time},
    {"receivers", &EopRow::receivers, pole, other},
    {"fixed_receivers", &EopRow::fixed_receivers, pole, other},
    {"transmitters", &EopRow::transmitters, pole, other},
});
constexpr std::size_t always_kept = 8;  // Leading fields that a fixed format gives even if they are empty.

/// The rows that have a value of the wanted kind, with the others' cells emptied.
Table cells_where(const Table& table, std::span<const EopFlags> predicted, bool wanted) {
  const auto belongs = [&](const EopField& field, std::size_t row) {
    return (field.flag != nullptr && predicted[row].*field.flag) == wanted;
  };
  std::vector<std::pair<const EopField*, const Numbers*>> present;
  for (const EopField& field : fields) {
    if (table.has(field.name)) present.emplace_back(&field, &table.numbers(field.name));
  }
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto counts = [&](const auto& column) {
      return belongs(*column.first, row) && !std::isnan((*column.second)[row]);
    };
    if (std::ranges::any_of(present, counts)) rows.push_back(row);
  }
  Table result = table.select(rows);
  for (const auto& [field, numbers] : present) {
    auto& cells = std::get<Numbers>(result.column(field->name).cells);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!belongs(*field, rows[i])) cells[i] = missing;
    }
  }
  return result;
}

void add_cells(std::map<Time, EopRow>& days, const Table& table, bool is_predicted) {
  if (table.rows() == 0) return;
  std::vector<EopRow*> rows;
  for (const Time when : table.times("time")) rows.push_back(&days.try_emplace(when, EopRow{when}).first->second);
  for (const EopField& field : fields) {
    if (!table.has(field.name)) continue;
    const bool leads_group = field.value == &EopRow::x || field.value == &EopRow::ut1_utc || field.value == &EopRow::dx;
    const Numbers& cells = table.numbers(field.name);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (std::isnan(cells[i]) || !std::isnan(rows[i]->*field.value)) continue;
      if (leads_group) rows[i]->predicted.*field.flag = is_predicted;
      if (!is_predicted || (field.flag != nullptr && rows[i]->predicted.*field.flag)) rows[i]->*field.value = cells[i];
    }
  }
}

}  // namespace

std::span<const EopField> eop_fields() { return fields; }

EopFile split_by_flags(Table table, std::span<const EopFlags> predicted) {
  Table later = cells_where(table, predicted, true);
  return {later.rows() == 0 ? std::move(table) : cells_where(table, predicted, false), std::move(later)};
}

EopFile to_file(const EopRows& rows, const std::string& name) {
  Table table{.files = Texts(rows.size(), name)};
  Times times;
  std::vector<EopFlags> predicted;
  std::array<Numbers, fields.size()> columns;
  for (const EopRow& row : rows) {
    times.push_back(row.time);
    predicted.push_back(row.predicted);
    table.lines.push_back(row.line);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (std::isnan(row.*fields[i].value)) continue;
      columns[i].resize(rows.size(), missing);
      columns[i][times.size() - 1] = row.*fields[i].value;
    }
  }
  table.columns.push_back({"time", std::move(times)});
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i < always_kept) columns[i].resize(rows.size(), missing);
    if (columns[i].size() == rows.size()) table.columns.push_back({std::string(fields[i].name), std::move(columns[i])});
  }
  return split_by_flags(std::move(table), predicted);
}

EopRows to_rows(const EopFile& file) {
  std::map<Time, EopRow> days;
  add_cells(days, file.observed, false);
  add_cells(days, file.predicted, true);
  EopRows rows;
  for (const auto& [when, row] : days) rows.push_back(row);
  return rows;
}

double from_thousandths(double value) { return std::round(value * 1e4) / 1e7; }

std::optional<Time> dated_mjd(std::span<const std::string_view> cells) {
  if (cells.size() < 4) return std::nullopt;
  const auto when = parse_number(cells[3]).and_then(from_mjd);
  if (!when) return std::nullopt;
  const auto [year, month, day] = calendar_day(*when);
  const auto given_year = parse_number(cells[0]);
  const bool agrees = (given_year == year || given_year == year % 100) && parse_number(cells[1]) == month &&
                      parse_number(cells[2]) == day;
  return agrees ? when : std::nullopt;
}

CalendarDay calendar_day(Time when) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(when)};
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())};
}

}  // namespace terracast
