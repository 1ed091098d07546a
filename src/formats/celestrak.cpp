// CelesTrak's EOP text, version 1.1: an observed and a predicted block, each after its count of rows.
#include <algorithm>

#include "eop_rows.hpp"
#include "fixed_line.hpp"
#include "line_fields.hpp"

namespace terracast {
namespace {

struct Place {
  EopValue value;
  int width;
  int decimals;
};

constexpr std::array<Place, 9> places{{{&EopRow::x, 10, 6},
                                       {&EopRow::y, 10, 6},
                                       {&EopRow::ut1_utc, 11, 7},
                                       {&EopRow::lod, 11, 7},
                                       {&EopRow::dpsi, 10, 6},
                                       {&EopRow::deps, 10, 6},
                                       {&EopRow::dx, 10, 6},
                                       {&EopRow::dy, 10, 6},
                                       {&EopRow::tai_utc, 4, 0}}};
constexpr std::size_t date_fields = 4;

void read_block(LineReader& lines, bool is_predicted, EopRows& rows) {
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    if (fields.text(0) == "END") return;
    const auto time = dated_mjd(fields.all());
    if (!time) throw lines.error("{} does not start with a date and its MJD; is the file truncated?", quote(*line));
    EopRow& row = rows.emplace_back(*time, EopFlags{is_predicted, is_predicted, is_predicted}, lines.line_number());
    for (std::size_t i = 0; i < places.size(); ++i) row.*places[i].value = fields.number(date_fields + i);
  }
  throw lines.error("the block has no END; is the file truncated?");
}

void write_block(std::string_view name, std::span<const EopRow> rows, TextOutput& output) {
  output.write(fmt::format("NUM_{0}_POINTS {1}\nBEGIN {0}\n", name, rows.size()));
  for (const EopRow& row : rows) {
    if (!is_midnight(row.time)) throw InputError("CelesTrak's format holds only 0h UTC, not {}", format_time(row.time));
    const auto [year, month, day] = calendar_day(row.time);
    FixedLine line(row.time);
    line.text(fmt::format("{:4} {:02} {:02}", year, month, day)).number(to_mjd(row.time), 6, 0);
    for (const Place& place : places) line.text(" ").number(row.*place.value, place.width - 1, place.decimals);
    output.write(line.finish());
  }
  output.write(fmt::format("END {}\n", name));
}

}  // namespace

bool starts_celestrak(std::string_view line) { return trim(line) == "BEGIN OBSERVED"; }

EopRows read_celestrak(LineReader& lines) {
  EopRows rows;
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    if (fields.text(0) == "BEGIN") {
      read_block(lines, fields.text(1) != "OBSERVED", rows);
    } else if (!fields.text(0).starts_with("NUM_")) {
      throw lines.error("{} is outside the blocks", quote(*line));
    }
  }
  return rows;
}

void write_celestrak(const EopRows& rows, std::string_view title, TextOutput& output) {
  const auto first_predicted =
      std::ranges::find_if(rows, [](const EopRow& row) { return row.predicted.pole || row.predicted.ut1; });
  // The last observed day stands for the time of writing, so that a run can be repeated byte for byte.
  const auto [year, month, day] = calendar_day((first_predicted - (first_predicted == rows.begin() ? 0 : 1))->time);
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  output.write(fmt::format(
      "VERSION 1.1\nUPDATED {} {} {:02} 00:00:00 UTC\n"
      "# {}\n"
      "# FORMAT(I4,I3,I3,I6,2F10.6,2F11.7,4F10.6,I4)\n"
      "#   Date    MJD      x         y       UT1-UTC      LOD       dPsi    dEpsilon     dX        dY    DAT\n",
      year, months.substr(3UZ * (month - 1), 3), day, title));
  write_block("OBSERVED", {rows.begin(), first_predicted}, output);
  output.write("\n");
  write_block("PREDICTED", {first_predicted, rows.end()}, output);
}

}  // namespace terracast
