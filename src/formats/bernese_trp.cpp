// Bernese TRP: a name, one or two epochs, then MOD_U CORR_U SIGMA_U TOTAL_U and gradients; delays in m; no positions.
#include "ztd_rows.hpp"

namespace terracast {

bool is_bernese_trp(std::string_view start) { return start.contains("STATION NAME") && start.contains("TOTAL_U"); }

Table read_bernese_trp(LineReader& lines) {
  ZtdRows rows(lines);
  std::size_t value_count = 0;
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (line->contains("STATION NAME") && line->contains("SS ")) {
      value_count = words(line->substr(line->rfind("SS ") + 2)).size();
      continue;
    }
    if (value_count == 0 || fields.size() == 0) continue;
    // The name may have blanks, and the flag and second epoch may be blank, so count from the line's end.
    std::ignore = fields.text(value_count + 6);
    const std::size_t values = fields.size() - value_count;
    const auto epoch = [&](std::size_t i) {
      const auto date = from_date(fields.whole(i), fields.whole(i + 1), fields.whole(i + 2));
      if (!date) throw lines.error("there is no date before the last {} fields; is the file truncated?", value_count);
      return *date + std::chrono::hours{fields.whole(i + 3)} + std::chrono::minutes{fields.whole(i + 4)} +
             Duration{fields.whole(i + 5)};
    };
    const Time last = epoch(values - 6);
    const Time first = values > 12 ? epoch(values - 12) : last;  // With two epochs the value holds between them.
    rows.add({fields.text(0), first + (last - first) / 2, 1000 * fields.number(values + 3),
              1000 * fields.number(values + 2)});
  }
  return rows.finish();
}

}  // namespace terracast
