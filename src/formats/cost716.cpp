// COST-716 version 2, as E-GVAP distributes it: one block per station, with delays in mm.
#include <charconv>

#include "ztd_rows.hpp"

namespace terracast {
namespace {

std::string_view next_line(LineReader& lines) {
  while (const auto line = lines.next()) {
    if (!line->empty()) return *line;
  }
  throw lines.error("the station's block ends early; the file is truncated");
}

double unless_missing(double value) { return value < 0 ? missing : value; }

/// A sample's confidence flags are 32 bits in hexadecimal. The seventh marks a poor delay, and the last no flags at
/// all.
bool is_flagged_poor(std::string_view flags) {
  std::uint32_t bits = 0;
  std::from_chars(std::to_address(flags.begin()), std::to_address(flags.end()), bits, 16);
  return flags.size() == 8 && (bits & 0x8000'0040U) == 0x40U;
}

/// A slant delay starts with its satellite. Their stated number can be too high, so it is not relied on.
std::string_view next_after_slants(LineReader& lines) {
  std::string_view line = next_line(lines);
  while (is_letter(line.front()) && !line.starts_with("COST-716")) line = next_line(lines);
  return line;
}

/// Returns how many delays were flagged as poor.
std::size_t read_block(LineReader& lines, ZtdRows& rows) {
  const std::string station(LineFields(next_line(lines), lines).text(0));
  next_line(lines);  // Equipment.
  const LineFields place(next_line(lines), lines);
  const Geodetic position{wrap_longitude(place.number(1)), place.number(0), place.number(2)};
  const double undulation = place.number(3) < -900 ? missing : place.number(2) - place.number(3);
  const std::string_view epochs = next_line(lines);
  const auto start = parse_time(trim(epochs).substr(0, 20));
  if (!start) throw lines.error("{} does not start with a time such as 01-FEB-2021 03:00:00", quote(epochs));
  for (int skipped = 0; skipped < 3; ++skipped) next_line(lines);    // Centre, intervals, flags.
  const int samples = LineFields(next_line(lines), lines).whole(0);  // Negative: as many as follow.

  std::size_t poor = 0;
  Time previous = *start;
  for (int i = 0; i < samples || samples < 0; ++i) {
    const std::string_view line = next_after_slants(lines);
    if (samples < 0 && line.starts_with("---")) break;
    const LineFields sample(line, lines);
    Time time = std::chrono::floor<std::chrono::days>(previous) + std::chrono::hours{sample.whole(0)} +
                std::chrono::minutes{sample.whole(1)} + Duration{sample.whole(2)};
    if (time < previous) time += one_day;
    previous = time;
    const bool is_poor = is_flagged_poor(sample.text(3)) && sample.number(4) >= 0;
    if (is_poor) ++poor;
    rows.add({station, time, is_poor ? missing : unless_missing(sample.number(4)), unless_missing(sample.number(5)),
              position, undulation, unless_missing(sample.number(8)), unless_missing(sample.number(9)) - 273.15});
    std::ignore = LineFields(next_line(lines), lines).whole(0);  // The number of slant delays.
  }
  return poor;
}

}  // namespace

bool is_cost716(std::string_view start) { return start.starts_with("COST-716") || start.contains("\nCOST-716"); }

Table read_cost716(LineReader& lines, const Context& context) {
  ZtdRows rows(lines);
  std::size_t poor = 0;
  while (const auto line = lines.next()) {
    if (line->starts_with("COST-716")) poor += read_block(lines, rows);
  }
  if (poor > 0) context.notice("{}: blanked {} flagged as poor", lines.name(), count_of(poor, "delay"));
  return rows.finish();
}

}  // namespace terracast
