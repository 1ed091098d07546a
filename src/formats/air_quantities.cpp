#include "air_layouts.hpp"
#include "terracast/core/gases.hpp"

namespace terracast::air {
namespace {

using Names = std::vector<std::string_view>;

/// Every factor is 1, since a pollutant is converted once its reference state is known.
std::vector<Unit> concentration_units() {
  return {{"ug/m3"}, {"µg/m³"}, {"μg/m³"}, {"µg/m3"}, {"μg/m3"}, {"ug/m³"}, {"ugm3"}, {"ug/m^3"},
          {"ugm-3"}, {"mg/m3"}, {"mg/m³"}, {"mgm3"},  {"ppb"},   {"ppbv"},  {"ppm"},  {"ppmv"}};
}

Quantity pollutant(std::string name, Names aliases, double highest, double molar_mass = missing) {
  return {{std::move(name), ColumnSpec::Kind::number, false, std::move(aliases), concentration_units()},
          -10,
          highest,
          true,
          molar_mass};
}

Quantity weather(std::string name, Names aliases, double lowest, double highest, std::vector<Unit> units = {}) {
  return {{std::move(name), ColumnSpec::Kind::number, false, std::move(aliases), std::move(units)}, lowest, highest};
}

Quantity temperature(std::string name, Names aliases) {
  return weather(std::move(name), std::move(aliases), -90, 60, {{"°c"}, {"℃"}, {"c"}, {"degc"}, {"celsius"}, {"°"}});
}

}  // namespace

std::string squeezed(std::string_view text) {
  std::string result = lower(text);
  std::erase_if(result, [](char c) { return std::string_view("\" \t_-.,;|").contains(c); });
  return result;
}

const std::vector<Quantity>& quantities() {
  static const std::vector<Quantity> all{
      pollutant("o3", {"o3_1h", "ozone", "臭氧"}, 1000, ozone_molar_mass),
      pollutant("o3_model", {"o3_forecast"}, 1000, ozone_molar_mass),
      pollutant("no2", {"nitrogen_dioxide"}, 2000, 46.0055),
      pollutant("pm25", {}, 5000),
      pollutant("pm10", {}, 20'000),
      pollutant("co", {"carbon_monoxide"}, 100'000, 28.010),
      pollutant("so2", {"sulphur_dioxide"}, 5000, 64.066),
      temperature("temp", {"temperature", "temperature_2m", "air_temp", "气温", "温度"}),
      temperature("temp_max", {"tmax", "temperature_2m_max", "最高温度", "最高气温", "最高温"}),
      temperature("temp_min", {"tmin", "temperature_2m_min", "最低温度", "最低气温", "最低温"}),
      temperature("temp_mean", {"tmean", "tavg", "temperature_2m_mean", "平均气温"}),
      temperature("dewpoint", {"dewp", "dew_point_2m", "dew_point_2m_mean"}),
      weather("humidity", {"rh", "relative_humidity", "relative_humidity_2m", "relative_humidity_2m_mean", "湿度"}, 0,
              105),
      weather("pressure", {"pres", "surface_pressure", "pressure_msl", "surface_pressure_mean", "气压"}, 400, 1100,
              {{"hpa"}, {"mb"}, {"mbar"}, {"kpa", 10}, {"pa", 0.01}}),
      weather("precip", {"precipitation", "precipitation_sum", "prec", "rain", "rain_sum", "降水量"}, 0, 2000,
              {{"mm"}, {"inch", 25.4}, {"in", 25.4}}),
      weather("wind_speed", {"ws", "wspm", "wind_speed_10m", "wind_speed_10m_mean", "风速"}, 0, 100,
              {{"m/s"}, {"km/h", 1 / 3.6}, {"mp/h", 0.44704}, {"mph", 0.44704}, {"kn", 1852 / 3600.0}}),
      weather("wind_dir", {"wd", "wind_direction", "wind_direction_10m", "wind_direction_10m_dominant"}, 0, 360),
      weather("radiation", {"rad", "shortwave_radiation", "shortwave_radiation_sum"}, -20, 1500,
              {{"w/m2"}, {"w/m²"}, {"mj/m2", 1 / 0.0864}, {"mj/m²", 1 / 0.0864}}),
      weather("sunshine", {"sunshine_duration", "日照时数"}, 0, 24,
              {{"h"}, {"hours"}, {"min", 1 / 60.0}, {"s", 1 / 3600.0}}),
      weather("cloud_cover", {"cloud_cover_mean"}, 0, 9, {{"oktas"}, {"eighths"}, {"%", 0.08}}),
      weather("weather_code", {}, 0, 99),
  };
  return all;
}

std::string_view pollutant_named(std::string_view spelling) {
  const std::string name = squeezed(spelling);
  for (const Quantity& quantity : quantities()) {
    if (quantity.is_pollutant && squeezed(quantity.spec.name) == name) return quantity.spec.name;
  }
  return {};
}

std::string_view concentration_unit(std::string_view spelling, std::string_view place) {
  const std::string unit = lower(spelling);
  if (unit.contains("ppb") || unit.contains("billion")) return "ppb";
  if (unit.contains("ppm") || unit.contains("million")) return "ppm";
  if (unit.contains("mg") || unit.contains("milligram")) return "mg/m3";
  if (unit.contains("g/m") || unit.contains("gm") || unit.contains("microgram")) return "ug/m3";
  throw InputError("{}: the unit {} is not one of ug/m3, mg/m3, ppb, ppm", place, quote(spelling));
}

void note_unit(Raw& raw, std::string_view pollutant, const Table& table, std::size_t row) {
  const std::string_view unit = concentration_unit(table.texts("unit")[row], table.where(row));
  const std::string& first = raw.units.try_emplace(std::string(pollutant), unit).first->second;
  if (first != unit) {
    throw InputError("{}: {} is in {}, but in {} before; split the file by unit", table.where(row), pollutant, unit,
                     first);
  }
}

}  // namespace terracast::air
