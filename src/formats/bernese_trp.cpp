// Bernese TRP: fixed columns under a line of names; delays in m; no positions.
#include "ztd_rows.hpp"

namespace terracast {

bool is_bernese_trp(std::string_view start) { return start.contains("STATION NAME") && start.contains("TOTAL_U"); }

Table read_bernese_trp(LineReader& lines) {
  ZtdRows rows(lines);
  std::size_t first_epoch = std::string_view::npos;
  std::size_t values = 0;
  std::size_t value_count = 0;
  while (const auto line = lines.next()) {
    if (line->contains("STATION NAME")) {
      first_epoch = line->find("YYYY");
      values = line->rfind("SS") + 2;
      if (first_epoch == std::string_view::npos || values < first_epoch)
        throw lines.error("the header has no YYYY MM DD HH MM SS");
      value_count = words(line->substr(values)).size();
      continue;
    }
    if (first_epoch == std::string_view::npos || trim(*line).empty()) continue;
    const LineFields numbers(line->substr(std::min(values, line->size())), lines);
    std::ignore = numbers.text(value_count - 1);
    const LineFields epochs(line->substr(first_epoch, values - first_epoch), lines);
    const auto epoch = [&](std::size_t i) {
      const auto date = from_date(epochs.whole(i), epochs.whole(i + 1), epochs.whole(i + 2));
      if (!date) throw lines.error("there is no such date");
      return *date + std::chrono::hours{epochs.whole(i + 3)} + std::chrono::minutes{epochs.whole(i + 4)} +
             Duration{epochs.whole(i + 5)};
    };
    // With two epochs the value holds between them.
    const Time time = epochs.size() > 6 ? epoch(0) + (epoch(6) - epoch(0)) / 2 : epoch(0);
    rows.add({LineFields(*line, lines).text(0), time, 1000 * numbers.number(3), 1000 * numbers.number(2)});
  }
  return rows.finish();
}

}  // namespace terracast
