#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "terracast/core/gases.hpp"
#include "terracast/core/matrix.hpp"
#include "terracast/core/time.hpp"

/// How China (GB 3095, HJ 663, HJ 633), the United States (40 CFR 50 appendix U) and the European Union (2008/50/EC
/// annex VII) turn hours into a day's maximum 8-hour mean. Concentrations are ug/m3 at the rule's reference state.
namespace terracast::ozone {

inline constexpr Duration one_hour = std::chrono::hours{1};
inline constexpr double one_ppb = ug_per_ppb(ozone_molar_mass, reference_kelvin("us"));

struct Index {
  double value = missing;
  std::string_view category{};
};

struct Rule {
  std::string_view name;
  int first_start = 0;  ///< The hour at which a day's first window starts; the others follow hourly.
  int windows = 0;
  int needed = 0;    ///< The valid windows that make a valid day.
  double limit = 0;  ///< Exceeded by a reported value strictly above it.

  /// As the agency reports it: whole ug/m3, with halves to even in China and up in the EU, or truncated whole ppb.
  [[nodiscard]] double reported(double ozone) const;
  /// China's or the United States' air quality index for 8-hour ozone, or the band of the European index, 1 to 6.
  [[nodiscard]] Index index(double ozone) const;
  /// The hours past the day's end that its last window takes in.
  [[nodiscard]] int overhang() const { return first_start + windows + 7 - 24; }
};

/// `cn`, `us` or `eu`, with another limit if one is given. @throws InputError for any other name.
[[nodiscard]] Rule rule_named(std::string_view name, std::optional<double> limit = std::nullopt);

/// Whole ppb at 298.15 K, truncated.
[[nodiscard]] double truncated_ppb(double ozone);

struct DailyMaximum {
  double value = missing;  ///< Over the valid windows, however few. Only the US rule rounds on the way.
  int windows = 0;
  bool valid = false;
};

/// @param hours  hourly means from a midnight in local standard time; hours outside the span count as missing.
[[nodiscard]] DailyMaximum daily_maximum(std::span<const double> hours, std::size_t day, const Rule& rule);

}  // namespace terracast::ozone
