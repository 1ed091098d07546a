#include "terracast/formats/leap_seconds.hpp"

#include <cmath>

#include "line_fields.hpp"

namespace terracast {
namespace {

constexpr std::string_view usno_mark = "TAI-UTC=";
constexpr std::string_view expiry_mark = "File expires on";

struct Step {
  Time time;
  double tai_utc = 0;
  double drift = 0;
};

/// MJD, day, month, year, TAI-UTC.
Step iers_step(std::string_view line, const LineReader& lines) {
  const LineFields fields(line, lines);
  const auto time = from_date(fields.whole(3), fields.whole(2), fields.whole(1));
  if (!time || to_mjd(*time) != fields.number(0)) throw lines.error("the date and the MJD disagree");
  if (fields.number(4) < 10) throw lines.error("TAI-UTC has been at least 10 s since 1972; is the file truncated?");
  return {*time, fields.number(4)};
}

/// `1962 JAN  1 =JD 2437665.5  TAI-UTC=   1.8458580 S + (MJD - 37665.) X 0.0011232S`
Step usno_step(std::string_view line, const LineReader& lines) {
  const auto number_between = [&](std::string_view opening, char closing) {
    const std::string_view rest = line.substr(std::min(line.find(opening), line.size()));
    const std::size_t end = rest.find(closing, opening.size());
    const auto value = end == std::string_view::npos
                           ? std::nullopt
                           : parse_number(trim(rest.substr(opening.size(), end - opening.size())));
    if (!value) throw lines.error("no number follows {}; is the file truncated?", quote(opening));
    return *value;
  };
  const double mjd = number_between("=JD", 'T') - 2'400'000.5;
  const auto time = from_mjd(mjd);
  if (!time) throw lines.error("the Julian date is out of range");
  const double drift = number_between(") X", 'S');
  const double tai_utc = number_between(usno_mark, 'S') + (mjd - number_between("(MJD -", ')')) * drift;
  return {*time, std::round(tai_utc * 1e7) / 1e7, drift};
}

}  // namespace

Table read_leap_seconds(LineReader& lines) {
  LineRows rows(lines);
  Time expiry = no_time;
  Time previous = no_time;
  while (const auto line = lines.next()) {
    if (const std::size_t at = line->find(expiry_mark); at != std::string_view::npos) {
      expiry = parse_time(trim(line->substr(at + expiry_mark.size()))).value_or(no_time);
    }
    if (trim(*line).empty() || trim(*line).starts_with('#')) continue;
    const Step step = line->contains("=JD") ? usno_step(*line, lines) : iers_step(*line, lines);
    if (step.time <= std::exchange(previous, step.time)) throw lines.error("the dates do not rise");
    rows.row()
        .time("time", step.time)
        .number("tai_utc", step.tai_utc)
        .number("drift", step.drift)
        .time("expires", expiry);
  }
  return rows.finish("leap seconds");
}

bool holds_leap_seconds(const LineReader& lines) {
  const std::string_view top = lines.peek().substr(0, 1000);
  return top.contains(expiry_mark) || (top.contains("=JD") && top.contains(usno_mark));
}

}  // namespace terracast
