#include "quality.hpp"

#include "terracast/core/text.hpp"

namespace terracast::ozone {

// A day's published index is that of its worst pollutant, so on some days it must be that of 8-hour ozone.
void check_is_maximum(AirFile& file) {
  if (!file.may_be_daily_mean) return;
  const Numbers index = file.table.numbers_or_missing("aqi");
  file.table.remove("aqi");
  const Numbers& ozone = file.table.numbers("o3");
  const Rule china = rule_named("cn");
  std::size_t led_by_ozone = 0;
  for (std::size_t row = 0; row < ozone.size(); ++row) {
    if (index[row] > 50 && china.index(ozone[row]).value == index[row]) ++led_by_ozone;
  }
  if (20 * led_by_ozone >= ozone.size()) return;
  throw InputError(
      "{}: O3 looks like a 24-hour mean, not the daily maximum 8-hour mean: it explains the AQI on only {} of {} days. "
      "Use a table with O3_8h; if this column is that, say so with --columns o3_8h=O3",
      file.table.source(), led_by_ozone, ozone.size());
}

void report_stuck(const Observations& observations, const Context& context) {
  constexpr std::size_t shortest = 6;
  std::size_t runs = 0;
  std::string first;
  for (const Station& station : observations.stations) {
    const Duration step = observations.hourly ? one_hour : one_day;
    const auto ozone = observations.column(observations.hourly ? station.hourly : station.daily, "o3", step);
    for (std::size_t i = 1, length = 1; i < ozone.size(); ++i) {
      length = ozone[i] == ozone[i - 1] && ozone[i] > 20 ? length + 1 : 1;
      if (length != shortest || runs++ > 0) continue;
      const Time began = observations.start + static_cast<int>(i + 1 - shortest) * step;
      first = fmt::format("{} {}", station.name, format_date(began));
    }
  }
  if (runs > 0) {
    context.notice(
        "kept {} of {} or more equal ozone values above 20 ug/m3, the first at {}; an analyser may have stuck",
        count_of(runs, "run"), shortest, trim(first));
  }
}

}  // namespace terracast::ozone
