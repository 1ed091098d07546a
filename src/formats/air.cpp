#include "terracast/formats/air.hpp"

#include <fmt/ranges.h>

#include <set>

#include "air_layouts.hpp"
#include "ranges.hpp"
#include "terracast/core/gases.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using air::Quantity;
using air::Raw;

/// China changed its reference state from 273 K to 298.15 K on this day (GB 3095-2012, amendment 1).
constexpr Time chinese_change = std::chrono::sys_days{std::chrono::year{2018} / 9 / 1};

Raw read_layout(LineReader& lines, const AirOptions& options, const Context& context) {
  if (auto raw = air::read_cnemc_wide(lines, options, context)) return *std::move(raw);
  if (auto raw = air::read_epa(lines, context)) return *std::move(raw);
  if (auto raw = air::read_openaq(lines, context)) return *std::move(raw);
  return air::read_columns(lines, options, context);
}

/// Whether there are values, and nine in ten of them pass the test.
template <class Test>
bool nearly_all(const Numbers& values, Test test) {
  const auto present = std::ranges::count_if(values, [](double value) { return !std::isnan(value); });
  return present > 0 && 10 * std::ranges::count_if(values, test) >= 9 * present;
}

std::string unit_of(const Quantity& gas, const Raw& raw, const AirOptions& options) {
  const std::string& name = gas.spec.name;
  if (name == "o3" && options.unit) return *options.unit;
  if (const auto stated = raw.units.find(name); stated != raw.units.end()) return stated->second;
  if (std::isnan(gas.molar_mass)) return "ug/m3";
  if (name == "o3_model") return options.unit.value_or("ug/m3");
  // Networks give CO in a unit a thousand times that of the other gases, and clean air has 100 ug/m3 of it.
  const bool large_unit = name == "co" && nearly_all(raw.file.table.numbers(name), [](double x) { return x < 20; });
  return large_unit ? "mg/m3" : "ug/m3";
}

double stated_kelvin(const std::string& reference, Time time) {
  if (reference == "273" || (reference == "cn" && time < chinese_change)) return 273.15;
  return reference == "293" ? 293.15 : 298.15;
}

void to_tidy_unit(Raw& raw, const Quantity& gas, const AirOptions& options) {
  const std::string unit = unit_of(gas, raw, options);
  const double kelvin = reference_kelvin(options.rule.value_or(raw.file.rule.value_or("")));
  const bool is_ratio = unit.starts_with("pp");
  if (is_ratio && std::isnan(gas.molar_mass)) {
    throw InputError("{}: {} cannot be in {}", raw.file.table.source(), gas.spec.name, unit);
  }
  auto& values = std::get<Numbers>(raw.file.table.column(gas.spec.name).cells);
  scale(values, (unit == "ppm" || unit == "mg/m3" ? 1000 : 1) * (is_ratio ? ug_per_ppb(gas.molar_mass, kelvin) : 1));
  const Times& times = raw.file.table.times("time");
  if (options.reference && !is_ratio && !std::isnan(gas.molar_mass)) {
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] *= stated_kelvin(*options.reference, times[row]) / kelvin;
    }
  }
  if (gas.spec.name == "co" && unit != "ug/m3") raw.file.assumed += fmt::format("co in {}; ", unit);
  if (gas.spec.name != "o3") return;
  raw.file.assumed +=
      fmt::format("o3{} in {}, {} {} K; ", raw.file.daily ? " is the day's highest 8-hour mean" : "", unit,
                  is_ratio || options.reference ? "converted to ug/m3 at" : "taken to be at", kelvin);
  if (options.rule.value_or(raw.file.rule.value_or("")) == "cn" && !options.reference && !is_ratio &&
      std::ranges::min(times) < chinese_change) {
    raw.file.assumed += "not adjusted for China's 273 K before September 2018 (see --reference); ";
  }
}

void check_is_ozone(const AirFile& file) {
  const Numbers& ozone = file.table.numbers("o3");
  if (!nearly_all(ozone, [](double value) { return value < 2; }) || std::ranges::count(ozone, 0.0) == std::ssize(ozone))
    return;
  if (nearly_all(ozone, [](double value) { return value < 0.2; })) {
    throw InputError("{}: o3 is nearly always below 0.2, too little for ug/m3 or ppb; if it is in ppm, give --unit ppm",
                     file.table.source());
  }
  throw InputError(
      "{}: o3 is nearly always below 2 ug/m3, which ozone is not. It looks like CO in mg/m3: the headers "
      "may be shifted against the columns",
      file.table.source());
}

void blank_impossible(Table& table, const Quantity& quantity, const Context& context) {
  const std::string& name = quantity.spec.name;
  const auto blanked = blank_outside(std::get<Numbers>(table.column(name).cells), quantity.lowest, quantity.highest);
  if (!blanked) return;
  if (blanked->count > blanked->kept) {
    throw InputError("{}: {} comes to {:.6g}, and most of its values lie outside {} to {}; is its unit right?",
                     table.where(blanked->first_row), name, blanked->first_value, quantity.lowest, quantity.highest);
  }
  context.notice("blanked {} of {} outside {} to {}, the first at {}", count_of(blanked->count, "value"), name,
                 quantity.lowest, quantity.highest, table.where(blanked->first_row));
}

}  // namespace

void AirOptions::describe(OptionSet& options) {
  options.add("rule", rule, "Whose daily maximum, limit and index; needed unless the file's layout names the agency")
      .one_of({"cn", "us", "eu"});
  options.add("station", stations, "The stations that count; all by default");
  options.add("unit", unit, "Of ozone; by default as the file says, or else ug/m3")
      .one_of({"ug/m3", "mg/m3", "ppb", "ppm"});
  options
      .add("reference", reference,
           "Kelvins at which the file states ug/m3, if not the rule's; cn is 273 before September 2018, then 298")
      .one_of({"273", "293", "298", "cn"});
  options.add("stamps", stamps, "Which end of its hour a time marks; by default as the layout has it, or else start")
      .one_of({"start", "end"});
  options.add("time_zone", time_zone, "The stations' zone, such as +8 or Europe/Paris; days run in its standard time");
  options.add("clock", clock, "What stamps without an offset show; standard by default, civil has daylight saving")
      .one_of({"standard", "civil", "utc"});
}

AirFile read_air(LineReader& lines, const AirOptions& options, const Context& context) {
  Raw raw = read_layout(lines, options, context);
  AirFile& file = raw.file;
  const auto stated = raw.units.find("o3");
  if (options.unit && stated != raw.units.end() && stated->second != *options.unit &&
      !file.layout.contains("openair")) {
    throw InputError("{}: the file gives o3 in {}, not in {} as --unit says", lines.name(), stated->second,
                     *options.unit);
  }
  bool has_quantity = options.ozone_only || file.table.has("weather_text") || file.table.has("wind_text");
  for (const Quantity& quantity : air::quantities()) {
    if (!file.table.has(quantity.spec.name)) continue;
    has_quantity = true;
    if (quantity.is_pollutant) to_tidy_unit(raw, quantity, options);
    if (quantity.spec.name == "o3") check_is_ozone(file);
    blank_impossible(file.table, quantity, context);
  }
  if (!has_quantity) {
    throw InputError("{}: found no column of ozone or weather; name yours with --columns o3=NAME", lines.name());
  }
  if (file.daily) return std::move(file);
  // The option describes the air-quality record, not a weather service's file beside it.
  const bool ending = options.stamps && file.layout != air::open_meteo ? *options.stamps == "end" : raw.hour_ending;
  file.assumed += fmt::format("stamps at the hour's {}; ", ending ? "end" : "start");
  if (ending) {
    for (Time& time : std::get<Times>(file.table.column("time").cells)) time -= std::chrono::hours{1};
  }
  return std::move(file);
}

std::string rule_of(std::span<const AirFile> files, const AirOptions& options) {
  if (options.rule) return *options.rule;
  std::set<std::string> rules;
  for (const AirFile& file : files) {
    if (file.rule) rules.insert(*file.rule);
  }
  if (rules.size() != 1) {
    throw InputError("say whose daily maximum you need with --rule cn, us or eu; they differ in their windows");
  }
  return *rules.begin();
}

}  // namespace terracast
