// A submission to the IERS's prediction comparison campaign: MJD, x, y, UT1-UTC, then LOD, dPsi and dEps, which are not
// read, then dX and dY in mas. The first row is the last observed day.
#include <cmath>

#include "eop_rows.hpp"
#include "line_fields.hpp"

namespace terracast {

bool starts_campaign(std::string_view line) {
  const auto fields = words(line);
  return fields.size() == 9 && fields[0].size() == 5 && parse_number(fields[0]).and_then(from_mjd) &&
         std::abs(parse_number(fields[1]).value_or(0)) < 1;
}

EopRows read_campaign(LineReader& lines) {
  EopRows rows;
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    const auto number = [&](std::size_t i) { return lower(fields.text(i)) == "nan" ? missing : fields.number(i); };
    const auto time = from_mjd(fields.number(0));
    if (!time) throw lines.error("{} does not start with an MJD", quote(*line));
    const bool is_predicted = !rows.empty();
    rows.push_back({.time = *time,
                    .predicted = {is_predicted, is_predicted, is_predicted},
                    .line = lines.line_number(),
                    .x = number(1),
                    .y = number(2),
                    .ut1_utc = number(3),
                    .dx = std::round(number(7) * 1e9) / 1e12,
                    .dy = std::round(number(8) * 1e9) / 1e12});
  }
  return rows;
}

}  // namespace terracast
