#include "terracast/workflows/eop/leap_seconds.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::eop {

LeapSeconds::LeapSeconds(const Table& table) : expiry_(std::ranges::max(table.times("expires"))) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    steps_.emplace_back(table.times("time")[row], table.numbers("tai_utc")[row], table.numbers("drift")[row]);
  }
}

double LeapSeconds::tai_utc(Time time) const {
  const auto after = std::ranges::upper_bound(steps_, time, {}, &Step::time);
  if (after == steps_.begin()) return missing;
  const Step& step = *std::prev(after);
  return step.tai_utc + step.drift * (to_mjd(time) - to_mjd(step.time));
}

void LeapSeconds::learn_from(const Table& rows, const Context& context) {
  if (steps_.empty() || !rows.has("ut1_utc")) return;
  const Times& time = rows.times("time");
  const Numbers& ut1_utc = rows.numbers("ut1_utc");
  for (std::size_t row = 1; row < rows.rows(); ++row) {
    const double jump = ut1_utc[row] - ut1_utc[row - 1];
    const Time day = std::chrono::floor<std::chrono::days>(time[row]);
    const bool starts_month =
        std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(day)).day() == std::chrono::day{1};
    const bool is_leap = std::abs(std::abs(jump) - 1) < 0.01 && starts_month && time[row] - time[row - 1] == one_day;
    if (!is_leap || day <= steps_.back().time) continue;
    steps_.emplace_back(day, steps_.back().tai_utc + std::round(jump));
    context.notice("{}: took the leap second before {} from here, since the table lacks it", rows.where(row),
                   format_date(day));
  }
}

void LeapSeconds::report_expiry(Time end, const Context& context) const {
  if (end <= expiry_) return;
  context.notice(
      "{}; UT1-UTC would be off by 1 s after any leap second that it lacks. Refresh it with: terracast data fetch "
      "leap_seconds",
      expiry_ == no_time
          ? "the leap-second table states no expiry"
          : fmt::format("the forecast runs past {}, when the leap-second table expires", format_date(expiry_)));
}

}  // namespace terracast::eop
