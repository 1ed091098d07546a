#pragma once

#include "terracast/workflows/ozone/observations.hpp"

namespace terracast::ozone {

struct DailyOptions {
  std::optional<double> limit;
  bool yearly = false;
  std::vector<int> season{3, 10};

  void describe(OptionSet& options) {
    options.add("limit", limit, "In ug/m3; by default the rule's: cn 160, us 70 ppb, eu 120").between(1, 1000);
    options.add("yearly", yearly, "Give each year's statistic and completeness instead of the days");
    options.add("season", season, "First and last month of the US ozone season, for --yearly").between(1, 12);
  }
};

/// `time,station,o3,windows,valid,exceeds,aqi,aqi_class`, and `ppb` under the US rule, for each target station's days
/// with a valid window. With `yearly`: `station,year,valid_days,valid,exceedances,statistic,value,three_years,meets`.
[[nodiscard]] Table daily(const Observations& observations, std::string_view rule, const DailyOptions& options,
                          const Context& context);

}  // namespace terracast::ozone
