#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/registry.hpp"

namespace terracast {
namespace {

struct Format {
  std::string_view name;
  void (*write)(const EopRows&, std::string_view, TextOutput&);
  bool has_flags;
  bool has_header;
  std::vector<std::string_view> filled;  ///< The values, errors aside, that cannot be left blank.
};

std::span<const Format> formats() {
  static const std::array<Format, 4> all{{
      {"finals", write_finals, true, false, {}},
      {"c04", write_c04, false, true, {"lod", "dx", "dy", "x_rate", "y_rate"}},
      {"celestrak", write_celestrak, true, true, {"lod", "dx", "dy", "dpsi", "deps", "tai_utc"}},
      {"erp", write_erp, false, true, {"lod", "x_rate", "y_rate"}},
  }};
  return all;
}

/// Differences of the neighbouring days stand in for absent rates and LOD.
void derive_rates(EopRows& rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EopRow& row = rows[i];
    const EopRow& before = i > 0 && row.time - rows[i - 1].time <= one_day ? rows[i - 1] : row;
    const EopRow& after = i + 1 < rows.size() && rows[i + 1].time - row.time <= one_day ? rows[i + 1] : row;
    const double days = to_mjd(after.time) - to_mjd(before.time);
    if (days == 0) continue;
    if (std::isnan(row.x_rate)) row.x_rate = (after.x - before.x) / days;
    if (std::isnan(row.y_rate)) row.y_rate = (after.y - before.y) / days;
    if (std::isnan(row.lod)) row.lod = std::remainder(before.ut1_utc - after.ut1_utc, 1) / days;  // Less leap seconds.
  }
}

void fill_blanks(EopRows& rows, const Format& format, const Context& context) {
  const std::size_t dropped =
      std::erase_if(rows, [](const EopRow& row) { return std::isnan(row.x + row.y + row.ut1_utc); });
  if (rows.empty()) throw InputError("the format {} needs x, y and UT1-UTC, and no row has all three", format.name);
  if (dropped > 0)
    context.notice("left out {} without x, y or UT1-UTC, which {} needs", count_of(dropped, "row"), format.name);
  derive_rates(rows);
  std::vector<std::string> zeros;
  for (const EopField& field : eop_fields()) {
    std::size_t count = 0;
    for (EopRow& row : rows) {
      if (!std::isnan(row.*field.value)) continue;
      row.*field.value = 0;
      ++count;
    }
    if (count > 0 && std::ranges::contains(format.filled, field.name))
      zeros.push_back(fmt::format("{} in {}", field.name, count_of(count, "row")));
  }
  if (!zeros.empty())
    context.notice("{} has no blanks, so 0 stands for the unknown {}", format.name, fmt::join(zeros, ", "));
}

/// The MJD from which the rest of the rows are predicted.
std::string first_predicted(const EopRows& rows, bool EopFlags::* flag, EopValue value) {
  std::string first = "none";
  for (auto row = rows.rbegin(); row != rows.rend() && (row->predicted.*flag || std::isnan((*row).*value)); ++row) {
    if (row->predicted.*flag) first = fmt::to_string(to_mjd(row->time));
  }
  return first;
}

}  // namespace

std::vector<std::string> eop_output_formats() { return names_of(formats()); }

bool flags_predictions(std::string_view format) { return named(formats(), format).has_flags; }

bool write_eop(const EopFile& file, std::string_view format, std::string_view record, TextOutput& output,
               const Context& context) {
  const Format& chosen = named(formats(), format);
  EopRows rows = to_rows(file);
  std::string title(record);
  if (file.predicted.rows() > 0 && (!file.predicted_by_iers || !chosen.has_flags)) {
    title = fmt::format("{} {} {} {} (pole, UT1, nutation); {}", our_predictions,
                        first_predicted(rows, &EopFlags::pole, &EopRow::x),
                        first_predicted(rows, &EopFlags::ut1, &EopRow::ut1_utc),
                        first_predicted(rows, &EopFlags::nutation, &EopRow::dx), record);
  }
  if (!chosen.filled.empty()) fill_blanks(rows, chosen, context);
  chosen.write(rows, title, output);
  return chosen.has_header;
}

}  // namespace terracast
