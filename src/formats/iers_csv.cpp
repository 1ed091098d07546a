// The IERS data centre's CSV. Columns are found by name, and each `Type` flags those that follow it. C04 leaves the
// types empty and is in arcsec and s throughout; finals and Bulletin A give LOD in ms and nutation in mas.
#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "line_fields.hpp"
#include "terracast/io/cells.hpp"
#include "terracast/io/missing_marks.hpp"

namespace terracast {
namespace {

struct Name {
  std::string_view text;
  EopValue value;
  bool in_thousandths = false;
};

using R = EopRow;
constexpr auto names = std::to_array<Name>({{"x_pole", &R::x},
                                            {"sigma_x_pole", &R::x_err},
                                            {"y_pole", &R::y},
                                            {"sigma_y_pole", &R::y_err},
                                            {"x_rate", &R::x_rate},
                                            {"sigma_x_rate", &R::x_rate_err},
                                            {"y_rate", &R::y_rate},
                                            {"sigma_y_rate", &R::y_rate_err},
                                            {"ut1-utc", &R::ut1_utc},
                                            {"sigma_ut1-utc", &R::ut1_err},
                                            {"lod", &R::lod, true},
                                            {"sigma_lod", &R::lod_err, true},
                                            {"dpsi", &R::dpsi, true},
                                            {"sigma_dpsi", &R::dpsi_err, true},
                                            {"depsilon", &R::deps, true},
                                            {"sigma_depsilon", &R::deps_err, true},
                                            {"dx", &R::dx, true},
                                            {"sigma_dx", &R::dx_err, true},
                                            {"dy", &R::dy, true},
                                            {"sigma_dy", &R::dy_err, true},
                                            {"bulb/x_pole", &R::x_b},
                                            {"bulb/y_pole", &R::y_b},
                                            {"bulb/ut-utc", &R::ut1_b},
                                            {"bulb/dx", &R::dx_b, true},
                                            {"bulb/dy", &R::dy_b, true}});

struct Place {
  std::size_t cell;
  std::size_t type_cell;
  Name name;
  bool EopFlags::* flag;
};

std::vector<Place> places_in(const Cells& header) {
  std::vector<Place> places;
  std::size_t type_cell = 0;
  for (std::size_t cell = 0; cell < header.size(); ++cell) {
    if (header[cell] == "type") type_cell = cell;
    const auto* const name = std::ranges::find(names, header[cell], &Name::text);
    if (name == names.end()) continue;
    places.emplace_back(cell, type_cell, *name, std::ranges::find(eop_fields(), name->value, &EopField::value)->flag);
  }
  return places;
}

EopRow row_of(const Cells& cells, std::size_t mjd_cell, std::span<const Place> places, const LineReader& lines) {
  const auto number = [&](std::size_t cell, std::string_view name) {
    const auto value = number_in(cells[cell]);
    if (!value) throw lines.error("{} is {}, not a number", name, quote(cells[cell]));
    return *value;
  };
  const double mjd = number(mjd_cell, "mjd");
  const auto time = from_mjd(mjd);
  if (!time || mjd < 10'000)
    throw lines.error("{} is not an MJD; write it without a thousands mark", quote(cells[mjd_cell]));
  EopRow row{.time = *time, .line = lines.line_number()};
  for (const Place& place : places) {
    if (is_missing_mark(cells[place.cell])) continue;
    const std::string_view type = cells[place.type_cell];
    const double value = number(place.cell, place.name.text);
    row.*place.name.value = place.name.in_thousandths && !is_missing_mark(type) ? from_thousandths(value) : value;
    if (place.flag != nullptr) row.predicted.*place.flag = lower(type).starts_with('p');
  }
  return row;
}

}  // namespace

bool starts_iers_csv(std::string_view line) {
  const std::string text = lower(line);
  return text.contains("sigma_x_pole") && text.contains("type") && !text.starts_with('#');
}

EopRows read_iers_csv(LineReader& lines) {
  const std::string header_line = lower(lines.next().value_or(""));
  const char separator =
      std::ranges::max(std::string_view(";,\t|"), {}, [&](char c) { return std::ranges::count(header_line, c); });
  Cells header;
  header.split(header_line, separator);
  const std::vector<Place> places = places_in(header);
  std::size_t mjd_cell = 0;
  while (mjd_cell < header.size() && header[mjd_cell] != "mjd") ++mjd_cell;
  if (mjd_cell == header.size() || places.empty() || header[places.front().type_cell] != "type") {
    throw lines.error("the IERS's CSV needs its MJD column, and a Type before each group of values");
  }
  EopRows rows;
  Cells cells;
  while (const auto line = next_content(lines)) {
    cells.split(*line, separator);
    if (cells.filled() == 0) continue;
    if (cells.size() != header.size()) {
      throw lines.error("{} where the header has {}; is the file truncated?", count_of(cells.size(), "cell"),
                        header.size());
    }
    const EopRow row = row_of(cells, mjd_cell, places, lines);
    if (std::ranges::any_of(places, [&](const Place& place) { return !is_missing_mark(cells[place.cell]); }))
      rows.push_back(row);
  }
  return rows;
}

}  // namespace terracast
