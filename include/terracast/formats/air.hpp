#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"

/// Air quality and the weather beside it, by the hour or by the day.
namespace terracast {

/// In a larger network, only the stations that the user names are used.
inline constexpr std::size_t most_stations_as_neighbours = 50;

/// What a file may leave unsaid. Whatever is not given here is taken from the file's layout.
struct AirOptions {
  std::optional<std::string> rule;
  std::vector<std::string> stations;
  std::optional<std::string> unit;
  std::optional<std::string> reference;
  std::optional<std::string> stamps;
  std::optional<std::string> time_zone;
  std::optional<std::string> clock;
  bool ozone_only = false;  ///< Skip the other columns.

  void describe(OptionSet& options);
};

struct AirFile {
  /// `time`, any of `station`, `issued`, `o3`, `o3_model`, other pollutants and weather, in the tidy units.
  /// Hours are stamped at their start. In a daily table `o3` is the maximum 8-hour mean.
  Table table;
  std::string layout;
  bool daily = false;
  std::optional<std::string> rule{};  ///< Of the agency whose layout it is.
  std::optional<Duration> clock{};    ///< How far its hours are ahead of UTC, if it says so.
  std::optional<Duration> zone{};     ///< How far local standard time is, if it says so.
  bool issued_in_utc = false;
  std::optional<double> lat{};
  std::optional<double> lon{};
  bool may_be_daily_mean = false;  ///< A Chinese daily table with a bare `O3`. It keeps `aqi`, which can tell.
  std::string assumed{};           ///< Unit, reference state and stamps, for the user.
};

/// Reads a tidy table, CNEMC's wide and long files, Chinese daily and weather-history tables, the US EPA's CSV and
/// JSON, OpenAQ, openair, the UCI Beijing layout or Open-Meteo. Impossible values are blanked, with a notice.
/// @throws InputError for a column that cannot be what its name and unit say.
[[nodiscard]] AirFile read_air(LineReader& lines, const AirOptions& options, const Context& context);

/// Moves the hours of files that are used together to one local standard time, and reports what was assumed.
/// @throws InputError if stamps in UTC are clearly not local time and nothing names the zone.
void to_local_time(std::span<AirFile> files, const AirOptions& options, const Context& context);

/// The rule given, or else the one that the files' layouts name.
/// @throws InputError if there is none, or more than one.
[[nodiscard]] std::string rule_of(std::span<const AirFile> files, const AirOptions& options);

/// Spells the `time` and `issued` columns without the `Z` that would declare them UTC.
void spell_as_local(Table& table);

}  // namespace terracast
