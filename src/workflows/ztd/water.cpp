#include "background.hpp"
#include "delay_columns.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast::ztd {

Table precipitable_water(Table observations, bool orthometric, const Gpt3Source& gpt3, const std::string& base) {
  const std::vector<Location> locations = locations_of(observations, orthometric);
  const Numbers pressure = observations.numbers_or_missing("pressure");
  const Numbers temperature = observations.numbers_or_missing("temp");
  const Numbers& ztd = observations.numbers("ztd");
  const bool all_measured = !has_missing(pressure) && !has_missing(temperature);
  const std::vector<Atmosphere> air = all_measured
                                          ? std::vector<Atmosphere>(locations.size())
                                          : climatology_named(base, gpt3)->at(locations, observations.times("time"));
  DelayColumns delays(locations.size());
  for (std::size_t row = 0; row < locations.size(); ++row) {
    delays.set(row, with_measured(air[row], locations[row], pressure[row], temperature[row]), ztd[row], missing);
  }
  Table parts = std::move(delays).finish();
  for (const char* name : {"zhd", "zwd", "pwv"}) {
    observations.columns.push_back({name, std::move(parts.column(name).cells), 3});
  }
  observations.columns.push_back(pressure_sources(pressure));
  return observations;
}

}  // namespace terracast::ztd
