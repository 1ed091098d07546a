// Bernese TRP: a name, one or two epochs, then MOD_U CORR_U SIGMA_U TOTAL_U in m; no positions. Four values of the
// gradients follow if they were estimated, but the header names them in any case.
#include <ranges>

#include "ztd_rows.hpp"

namespace terracast {
namespace {

/// The name may have blanks, and the flag and second epoch may be blank, so the fields are counted from the line's end.
ZtdRow row_of(const LineFields& fields, const LineReader& lines) {
  const auto backwards = fields.all() | std::views::reverse;
  const auto count = static_cast<std::size_t>(
      std::ranges::find_if_not(backwards, [](auto field) { return field.contains('.'); }) - backwards.begin());
  if ((count != 4 && count != 8) || fields.size() < count + 7) {
    throw lines.error("the row does not end in an epoch and 4 or 8 values; is the file truncated?");
  }
  const std::size_t values = fields.size() - count;
  const auto epoch = [&](std::size_t i) {
    const auto date = from_date(fields.whole(i), fields.whole(i + 1), fields.whole(i + 2));
    if (!date) throw lines.error("there is no date before the last {} fields", count);
    return *date + std::chrono::hours{fields.whole(i + 3)} + std::chrono::minutes{fields.whole(i + 4)} +
           Duration{fields.whole(i + 5)};
  };
  const Time last = epoch(values - 6);
  const Time first = values > 12 ? epoch(values - 12) : last;  // With two epochs the value holds between them.
  // A failed estimate is written as 9.99999, which the checks of every delay and sigma leave out.
  return {fields.text(0), first + (last - first) / 2, 1000 * fields.number(values + 3),
          1000 * fields.number(values + 2)};
}

}  // namespace

bool is_bernese_trp(std::string_view start) { return start.contains("STATION NAME") && start.contains("TOTAL_U"); }

Table read_bernese_trp(LineReader& lines) {
  ZtdRows rows(lines);
  bool in_rows = false;
  std::size_t length = 0;
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (line->contains("STATION NAME")) {
      in_rows = true;
    } else if (in_rows && fields.size() > 0) {
      if (std::exchange(length, trim(*line).size()) > trim(*line).size() && lines.line_was_unfinished()) {
        throw lines.error("the row is shorter than the one before; is the file truncated?");
      }
      rows.add(row_of(fields, lines));
    }
  }
  return rows.finish();
}

}  // namespace terracast
