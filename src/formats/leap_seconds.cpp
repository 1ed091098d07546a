#include "terracast/formats/leap_seconds.hpp"

#include "line_fields.hpp"

namespace terracast {

Table read_leap_seconds(LineReader& lines) {
  TableBuilder builder;
  std::vector<std::uint32_t> line_numbers;
  while (const auto line = lines.next()) {
    if (trim(*line).empty() || trim(*line).starts_with('#')) continue;
    const LineFields fields(*line, lines);  // MJD, day, month, year, TAI-UTC.
    const auto time = from_date(fields.whole(3), fields.whole(2), fields.whole(1));
    if (!time || to_mjd(*time) != fields.number(0)) throw lines.error("the date and the MJD disagree");
    if (fields.number(4) < 10) throw lines.error("TAI-UTC has been at least 10 s since 1972; is the file truncated?");
    builder.row().time("time", *time).number("tai_utc", fields.number(4));
    line_numbers.push_back(lines.line_number());
  }
  if (line_numbers.empty()) throw InputError("{}: there are no leap seconds in the file", lines.name());
  return builder.finish(lines.name(), std::move(line_numbers));
}

}  // namespace terracast
