// IGS Earth rotation parameters, version 2: the MJD, then whole numbers in 1e-6 arcsec and 1e-7 s.
#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "line_fields.hpp"

namespace terracast {
namespace {

struct Place {
  EopValue value;
  double per_unit;
  int width;
};

using R = EopRow;
constexpr std::array<Place, 15> places{{{&R::x, 1e6, 8},
                                        {&R::y, 1e6, 8},
                                        {&R::ut1_utc, 1e7, 9},
                                        {&R::lod, 1e7, 6},
                                        {&R::x_err, 1e6, 6},
                                        {&R::y_err, 1e6, 6},
                                        {&R::ut1_err, 1e7, 7},
                                        {&R::lod_err, 1e7, 6},
                                        {&R::receivers, 1, 3},
                                        {&R::fixed_receivers, 1, 2},
                                        {&R::transmitters, 1, 2},
                                        {&R::x_rate, 1e6, 7},
                                        {&R::y_rate, 1e6, 6},
                                        {&R::x_rate_err, 1e6, 7},
                                        {&R::y_rate_err, 1e6, 6}}};
constexpr std::size_t required_places = 11;

/// The optional columns come in any order, under names such as Xrt, X-RT or Xdot, and Xrtsig or S-XR. Null for the
/// correlations and anything else.
EopValue optional_value(std::string name) {
  std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
  const bool is_error = name.starts_with('s') || name.ends_with("sig");
  if (name.starts_with('s')) name.erase(0, 1);
  if (name.starts_with("xr") || name.starts_with("xdot")) return is_error ? &R::x_rate_err : &R::x_rate;
  if (name.starts_with("yr") || name.starts_with("ydot")) return is_error ? &R::y_rate_err : &R::y_rate;
  return nullptr;
}

/// Reads up to the column names. Returns the place of each field after the MJD, or null where it is not read.
std::vector<const Place*> read_header(LineReader& lines) {
  while (const auto line = lines.next()) {
    const std::string text = lower(*line);
    const auto names = words(text);
    if (names.size() < 5 || names.front() != "mjd") continue;
    if (text.contains("ut1r") || text.contains("tai") || text.contains("lodr")) {
      throw lines.error("only ERP files of UT1-UTC and LOD are read, not of UT1R, UT1-TAI or LODR");
    }
    std::vector<const Place*> columns;
    for (const Place& place : std::span(places).first(required_places)) columns.push_back(&place);
    for (std::size_t i = required_places + 1; i < names.size(); ++i) {
      const auto* const place = std::ranges::find(places, optional_value(std::string(names[i])), &Place::value);
      columns.push_back(place == places.end() ? nullptr : place);
    }
    return columns;
  }
  throw lines.error("the ERP header has no line that starts with MJD");
}

}  // namespace

bool starts_erp(std::string_view line) {
  const auto fields = words(line);
  return fields.size() >= 2 && lower(fields[0]) == "version" && fields[1] == "2";
}

EopRows read_erp(LineReader& lines) {
  const std::vector<const Place*> columns = read_header(lines);
  EopRows rows;
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    const auto time = parse_number(fields.text(0)).and_then(from_mjd);
    if (!time && rows.empty()) continue;  // The units.
    if (!time) throw lines.error("{} does not start with an MJD", quote(*line));
    EopRow& row = rows.emplace_back(EopRow{.time = *time, .line = lines.line_number()});
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] != nullptr) row.*columns[i]->value = fields.number(i + 1) / columns[i]->per_unit;
    }
  }
  return rows;
}

void write_erp(const EopRows& rows, std::string_view title, TextOutput& output) {
  output.write(
      fmt::format("version 2\n{}\n"
                  "  MJD       Xpole    Ypole   UT1-UTC    LOD   Xsig   Ysig   UTsig LODsig  Nr Nf Nt     Xrt    Yrt  "
                  "Xrtsig Yrtsig\n"
                  "               10**-6\"        .1us    .1us/d    10**-6\"     .1us  .1us/d                "
                  "10**-6\"/d    10**-6\"/d\n",
                  title));
  for (const EopRow& row : rows) {
    std::string line = fmt::format("{:8.2f}", to_mjd(row.time));
    for (const Place& place : places)
      line += fmt::format(" {:{}}", std::llround(row.*place.value * place.per_unit), place.width);
    output.write(line + '\n');
  }
}

}  // namespace terracast
