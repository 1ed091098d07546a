#pragma once

#include <optional>
#include <string>
#include <vector>

#include "terracast/core/series.hpp"
#include "terracast/formats/air.hpp"
#include "terracast/workflows/ozone/rules.hpp"

namespace terracast::ozone {

/// The end of what may be used. A date alone takes in its whole day.
struct Until {
  Time last;
};

/// Each series has only the quantities that the station's files gave.
struct Station {
  std::string name;
  Series hourly;
  Series daily;
  bool is_target = false;
};

/// Everything that was read, joined on time and station, in local standard time.
struct Observations {
  std::vector<Station> stations;
  bool hourly = false;   ///< Whether ozone comes by the hour.
  Time start{};          ///< The midnight before the first row of ozone.
  Time last{};           ///< The last row of ozone that may be used, even if it is empty.
  Time last_of_input{};  ///< The same, whatever Until says.

  [[nodiscard]] std::size_t days() const { return static_cast<std::size_t>((last - start) / one_day) + 1; }
  /// One station's quantity for every hour, or every day, from `start`.
  [[nodiscard]] std::vector<double> column(const Series& series, std::string_view name, Duration step) const;
  /// The station's daily maxima. Those of a daily table are valid wherever they are given.
  [[nodiscard]] std::vector<DailyMaximum> maxima(const Station& station, const Rule& rule) const;
};

/// Joins the files, turns weather words into numbers, and reports analysers that seem stuck.
/// @param targets  names in any letter case; all the stations with ozone if empty.
/// @throws InputError if there is no ozone, it comes both by the hour and by the day, a name is unknown, or a daily
///         `O3` is not the 8-hour maximum.
[[nodiscard]] Observations gather(std::vector<AirFile> files, const std::vector<std::string>& targets,
                                  std::optional<Until> until, const Context& context);

/// The files as one tidy table. @throws InputError as gather() does, and for hours beside days.
[[nodiscard]] Table convert(std::vector<AirFile> files, const std::vector<std::string>& stations,
                            std::optional<Until> until, const Context& context);

}  // namespace terracast::ozone

template <>
struct terracast::Spelling<terracast::ozone::Until> {
  static constexpr std::string_view placeholder = "TIME";
  static ozone::Until parse(std::string_view text);
  static std::string show(ozone::Until value);
};
