#include "terracast/workflows/ozone/rules.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast::ozone {
namespace {

/// Concentrations from `low` to `high` map linearly to the index from `first` to `last`.
struct Band {
  double low, high, first, last;
  std::string_view category;
};

/// HJ 633, in ug/m3. Since 2026 the index stays at 300 above the last band.
constexpr std::array<Band, 5> chinese_bands{{{0, 100, 0, 50, "优"},
                                             {100, 160, 50, 100, "良"},
                                             {160, 215, 100, 150, "轻度污染"},
                                             {215, 265, 150, 200, "中度污染"},
                                             {265, 800, 200, 300, "重度污染"}}};
/// 40 CFR 58 appendix G, in ppb.
constexpr std::array<Band, 5> us_bands{{{0, 54, 0, 50, "good"},
                                        {55, 70, 51, 100, "moderate"},
                                        {71, 85, 101, 150, "unhealthy for sensitive groups"},
                                        {86, 105, 151, 200, "unhealthy"},
                                        {106, 200, 201, 300, "very unhealthy"}}};
/// The European Environment Agency's bands of 2024, in ug/m3.
constexpr std::array<Band, 6> european_bands{{{0, 60, 1, 1, "good"},
                                              {60, 100, 2, 2, "fair"},
                                              {100, 120, 3, 3, "moderate"},
                                              {120, 160, 4, 4, "poor"},
                                              {160, 180, 5, 5, "very poor"},
                                              {180, 1000, 6, 6, "extremely poor"}}};

Index on_scale(std::span<const Band> bands, double ozone, double (*round)(double)) {
  ozone = std::clamp(ozone, 0.0, bands.back().high);
  const Band& band = *std::ranges::lower_bound(bands, ozone, {}, &Band::high);
  return {round(band.first + (band.last - band.first) * (ozone - band.low) / (band.high - band.low)), band.category};
}

/// From the sum of a window's hours that have a value, which is in whole ppb under the US rule. Missing if the window
/// is not valid.
double window_mean(double sum, double count, const Rule& rule, bool is_us) {
  if (!is_us) return count >= 6 ? sum / count : missing;
  const double mean = std::trunc(sum / (count >= 6 ? count : 8)) * one_ppb;
  return count >= 6 || mean > rule.limit ? mean : missing;
}

}  // namespace

double truncated_ppb(double ozone) {
  // The margin brings a whole ppb back from ug/m3 written with three decimals.
  return std::trunc(ozone / one_ppb + std::copysign(1e-3, ozone));
}

double Rule::reported(double ozone) const {
  if (name == "us") return truncated_ppb(ozone) * one_ppb;
  const double decimal = std::round(ozone * 1e9) / 1e9;  // So that a half in decimals is a half in binary.
  return name == "cn" ? std::nearbyint(decimal) : std::round(decimal);
}

Index Rule::index(double ozone) const {
  if (std::isnan(ozone)) return {};
  if (name == "us") return on_scale(us_bands, truncated_ppb(ozone), [](double x) { return std::round(x); });
  return on_scale(name == "cn" ? std::span<const Band>(chinese_bands) : european_bands, reported(ozone),
                  [](double x) { return std::ceil(x); });
}

Rule rule_named(std::string_view name, std::optional<double> limit) {
  // US values are whole ppb, so above 70 means above 70.5, which suits a continuous forecast too.
  static constexpr std::array<Rule, 3> rules{
      {{"cn", 0, 17, 14, 160}, {"us", 7, 17, 13, 70.5 * one_ppb}, {"eu", -7, 24, 18, 120}}};
  const auto* const found = std::ranges::find(rules, name, &Rule::name);
  if (found == rules.end()) throw InputError("there is no rule {}", quote(name));
  Rule rule = *found;
  rule.limit = limit.value_or(rule.limit);
  return rule;
}

DailyMaximum daily_maximum(std::span<const double> hours, std::size_t day, const Rule& rule) {
  const bool is_us = rule.name == "us";
  std::array<double, 31> values{};
  std::array<double, 31> present{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto hour = static_cast<std::ptrdiff_t>(24 * day + i) + rule.first_start;
    const double value = hour >= 0 && hour < std::ssize(hours) ? hours[static_cast<std::size_t>(hour)] : missing;
    if (std::isnan(value)) continue;
    values[i] = is_us ? truncated_ppb(value) : value;
    present[i] = 1;
  }
  std::array<double, 24> sums{};
  std::array<double, 24> counts{};
  for (std::size_t hour = 0; hour < 8; ++hour) {
    for (std::size_t start = 0; start < sums.size(); ++start) {
      sums[start] += values[start + hour];
      counts[start] += present[start + hour];
    }
  }
  DailyMaximum maximum;
  for (std::size_t start = 0; std::cmp_less(start, rule.windows); ++start) {
    const double mean = window_mean(sums[start], counts[start], rule, is_us);
    if (std::isnan(mean)) continue;
    ++maximum.windows;
    if (!(maximum.value >= mean)) maximum.value = mean;
  }
  maximum.valid = maximum.windows >= rule.needed || (rule.name != "eu" && rule.reported(maximum.value) > rule.limit);
  return maximum;
}

}  // namespace terracast::ozone
