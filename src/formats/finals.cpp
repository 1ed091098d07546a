// USNO finals2000A (.all, .data, .daily): fixed columns, which may touch.
#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "fixed_line.hpp"
#include "line_fields.hpp"

namespace terracast {
namespace {

/// Columns count from 1 and include both ends, as in the format's description.
struct Place {
  std::size_t first;
  std::size_t last;
  int decimals;
  EopValue value;
  bool in_thousandths = false;  ///< ms or mas.
};

/// The places after a flag, or Bulletin B's, which have none.
struct Section {
  std::size_t flag_column;
  bool EopFlags::* flag;
  std::span<const Place> places;
};

using R = EopRow;
constexpr std::array<Place, 4> pole{
    {{19, 27, 6, &R::x}, {28, 36, 6, &R::x_err}, {38, 46, 6, &R::y}, {47, 55, 6, &R::y_err}}};
constexpr std::array<Place, 4> ut1{
    {{59, 68, 7, &R::ut1_utc}, {69, 78, 7, &R::ut1_err}, {80, 86, 4, &R::lod, true}, {87, 93, 4, &R::lod_err, true}}};
constexpr std::array<Place, 4> nutation{{{98, 106, 3, &R::dx, true},
                                         {107, 115, 3, &R::dx_err, true},
                                         {117, 125, 3, &R::dy, true},
                                         {126, 134, 3, &R::dy_err, true}}};
constexpr std::array<Place, 5> bulletin_b{{{135, 144, 6, &R::x_b},
                                           {145, 154, 6, &R::y_b},
                                           {155, 165, 7, &R::ut1_b},
                                           {166, 175, 3, &R::dx_b, true},
                                           {176, 185, 3, &R::dy_b, true}}};
constexpr std::array<Section, 4> sections{{{17, &EopFlags::pole, pole},
                                           {58, &EopFlags::ut1, ut1},
                                           {96, &EopFlags::nutation, nutation},
                                           {0, nullptr, bulletin_b}}};
constexpr std::size_t line_length = 187;

std::string_view columns(std::string_view line, std::size_t first, std::size_t last) {
  return trim(line.substr(std::min(first - 1, line.size()), last - first + 1));
}

std::optional<Time> epoch_of(std::string_view line) {
  return dated_mjd({{columns(line, 1, 2), columns(line, 3, 4), columns(line, 5, 6), columns(line, 8, 15)}});
}

double number_at(std::string_view line, const Place& place, const LineReader& lines) {
  const std::string_view text = columns(line, place.first, place.last);
  if (text.empty()) return missing;
  if (line.size() < place.last) throw lines.error("the line ends before column {}; is the file truncated?", place.last);
  const auto value = parse_number(text);
  if (!value) throw lines.error("columns {}-{} hold {}, not a number", place.first, place.last, quote(text));
  return place.in_thousandths ? from_thousandths(*value) : *value;
}

/// Whether the line has the section.
bool read_flag(std::string_view line, const Section& section, EopRow& row, const LineReader& lines) {
  if (section.flag == nullptr) return true;
  const std::string_view flag = columns(line, section.flag_column, section.flag_column);
  if (flag.empty()) return false;
  if (flag != "I" && flag != "P")
    throw lines.error("column {} is {}, not the flag I or P", section.flag_column, quote(flag));
  // The pole comes with UT1, so a whole line reaches the end of UT1's error.
  if (line.size() < 78) throw lines.error("the line ends before column 78; is the file truncated?");
  row.predicted.*section.flag = flag == "P";
  return true;
}

}  // namespace

bool starts_finals(std::string_view line) { return epoch_of(line).has_value(); }

EopRows read_finals(LineReader& lines) {
  EopRows rows;
  while (const auto line = next_content(lines)) {
    const auto time = epoch_of(*line);
    if (!time) throw lines.error("{} does not start with a date and its MJD; is the file truncated?", quote(*line));
    EopRow row{.time = *time, .line = lines.line_number()};
    for (const Section& section : sections) {
      if (!read_flag(*line, section, row, lines)) continue;
      for (const Place& place : section.places) row.*place.value = number_at(*line, place, lines);
    }
    if (!std::isnan(row.x) || !std::isnan(row.ut1_utc) || !std::isnan(row.dx)) rows.push_back(row);
  }
  return rows;
}

void write_finals(const EopRows& rows, std::string_view /*title*/, TextOutput& output) {
  for (const EopRow& row : rows) {
    const auto [year, month, day] = calendar_day(row.time);
    FixedLine line(row.time);
    line.text(fmt::format("{:2}{:2}{:2} ", year % 100, month, day)).number(to_mjd(row.time), 8, 2).pad_to(16);
    for (const Section& section : sections) {
      if (section.flag != nullptr) {
        if (std::isnan(row.*section.places.front().value)) continue;
        line.pad_to(section.flag_column - 1).text(row.predicted.*section.flag ? "P" : "I");
      }
      for (const Place& place : section.places) {
        const auto width = static_cast<int>(place.last - place.first + 1);
        line.pad_to(place.first - 1)
            .number(row.*place.value * (place.in_thousandths ? 1000 : 1), width, place.decimals);
      }
    }
    output.write(line.pad_to(line_length).finish());
  }
}

}  // namespace terracast
