// The text of IERS Bulletin A: tables between paragraphs, each known by its title. Its TAI-UTC is not read, since it
// has been misprinted.
#include <algorithm>
#include <map>

#include "eop_rows.hpp"
#include "line_fields.hpp"

namespace terracast {
namespace {

struct Section {
  std::string_view title;
  bool is_nutation;  ///< These rows have only an MJD for their date, and are in mas.
  bool is_predicted;
  std::vector<EopValue> values;
};

const Section* section_titled(std::string_view line) {
  using R = EopRow;
  static const std::array<Section, 7> sections{{
      {"IERS Rapid Service", false, false, {&R::x, &R::x_err, &R::y, &R::y_err, &R::ut1_utc, &R::ut1_err}},
      {"IERS Final Values", false, false, {&R::x, &R::y, &R::ut1_utc}},
      {"PREDICTIONS:", false, true, {&R::x, &R::y, &R::ut1_utc}},
      {"NEOS Celestial Pole Offset Series", true, false, {&R::dpsi, &R::dpsi_err, &R::deps, &R::deps_err}},
      {"IERS Celestial Pole Offset Final Series", true, false, {&R::dpsi, &R::deps}},
      {"IAU2000A Celestial Pole Offset Series", true, false, {&R::dx, &R::dx_err, &R::dy, &R::dy_err}},
      {"IAU2000A Celestial Pole Offset Final Series", true, false, {&R::dx, &R::dy}},
  }};
  const auto* const found = std::ranges::find(sections, trim(line), &Section::title);
  return found == sections.end() ? nullptr : found;
}

void read_row(std::string_view line, const Section& section, std::map<Time, EopRow>& days, const LineReader& lines) {
  const LineFields fields(line, lines);
  const auto time = section.is_nutation ? from_mjd(fields.number(0)) : dated_mjd(fields.all());
  if (!time) throw lines.error("the row does not start with a date and its MJD; is the file truncated?");
  EopRow& row = days.try_emplace(*time, EopRow{.time = *time, .line = lines.line_number()}).first->second;
  if (!section.is_nutation) row.predicted.pole = row.predicted.ut1 = section.is_predicted;
  for (std::size_t i = 0; i < section.values.size(); ++i) {
    row.*section.values[i] = section.is_nutation ? from_thousandths(fields.number(1 + i)) : fields.number(4 + i);
  }
}

}  // namespace

bool starts_bulletin_a(std::string_view line) { return line.contains("B U L L E T I N - A"); }

EopRows read_bulletin_a(LineReader& lines) {
  std::map<Time, EopRow> days;
  const Section* section = nullptr;
  bool is_whole = false;
  while (const auto line = next_content(lines)) {
    const bool is_row = parse_number(words(*line).front()) && std::ranges::count_if(*line, is_letter) < 3;
    if (is_row && section != nullptr) read_row(*line, *section, days, lines);
    if (const Section* next = section_titled(*line)) section = next;
    is_whole = !is_row && section != nullptr && (section->is_nutation || is_whole || line->contains("leap seconds"));
  }
  if (!is_whole) throw lines.error("the bulletin ends before its closing lines; is the file truncated?");
  EopRows rows;
  for (const auto& [time, row] : days) rows.push_back(row);
  return rows;
}

}  // namespace terracast
