#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "terracast/formats/eop.hpp"

/// What the readers and writers of Earth-orientation formats share.
namespace terracast {

/// Which of a day's values are predictions.
struct EopFlags {
  bool pole = false;
  bool ut1 = false;
  bool nutation = false;
};

/// One day, in the units of EopFile.
struct EopRow {
  Time time;
  EopFlags predicted{};
  std::uint32_t line = 0;
  double x = missing, y = missing, ut1_utc = missing, lod = missing, dx = missing, dy = missing;
  double x_err = missing, y_err = missing, ut1_err = missing, lod_err = missing, dx_err = missing, dy_err = missing;
  double x_rate = missing, y_rate = missing, x_rate_err = missing, y_rate_err = missing;
  double dpsi = missing, deps = missing, dpsi_err = missing, deps_err = missing;
  double x_b = missing, y_b = missing, ut1_b = missing, dx_b = missing, dy_b = missing;
  double tai_utc = missing, receivers = missing, fixed_receivers = missing, transmitters = missing;
};

using EopRows = std::vector<EopRow>;
using EopValue = double EopRow::*;

/// A column of EopFile.
struct EopField {
  enum class Quantity : std::uint8_t { angle, time, other };

  std::string_view name;
  EopValue value;
  bool EopFlags::* flag;  ///< Null for values that are never predictions.
  Quantity quantity;
};

[[nodiscard]] std::span<const EopField> eop_fields();

/// Sends each cell of a table to the observations or the predictions.
[[nodiscard]] EopFile split_by_flags(Table table, std::span<const EopFlags> predicted);
[[nodiscard]] EopFile to_file(const EopRows& rows, const std::string& name);
/// In time order, with predictions only where nothing was observed.
[[nodiscard]] EopRows to_rows(const EopFile& file);

/// From ms or mas with up to four decimals, to the nearest double in s or arcsec.
[[nodiscard]] double from_thousandths(double value);
/// The time in cells of year, month, day and MJD, if they agree. The year may have two digits.
[[nodiscard]] std::optional<Time> dated_mjd(std::span<const std::string_view> cells);

// For each format: a test of one line near the top, and a reader that starts at that line.
[[nodiscard]] bool starts_bulletin_a(std::string_view line);
[[nodiscard]] EopRows read_bulletin_a(LineReader& lines);
[[nodiscard]] bool starts_c04(std::string_view line);
[[nodiscard]] EopRows read_c04(LineReader& lines);
[[nodiscard]] bool starts_campaign(std::string_view line);
[[nodiscard]] EopRows read_campaign(LineReader& lines);
[[nodiscard]] bool starts_celestrak(std::string_view line);
[[nodiscard]] EopRows read_celestrak(LineReader& lines);
[[nodiscard]] bool starts_erp(std::string_view line);
[[nodiscard]] EopRows read_erp(LineReader& lines);
[[nodiscard]] bool starts_finals(std::string_view line);
[[nodiscard]] EopRows read_finals(LineReader& lines);
[[nodiscard]] bool starts_iers_csv(std::string_view line);
[[nodiscard]] EopRows read_iers_csv(LineReader& lines);
[[nodiscard]] EopFile read_tidy_eop(LineReader& lines);

/// Opens the header's title where a file holds our predictions. Three MJDs follow: the first predicted day of the pole,
/// UT1 and nutation. Formats without flags need that to be read back.
inline constexpr std::string_view our_predictions = "terracast predictions from MJD";

struct CalendarDay {
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
};

[[nodiscard]] CalendarDay calendar_day(Time when);

// Writers other than finals get rows with no missing value.
void write_c04(const EopRows& rows, std::string_view title, TextOutput& output);
void write_celestrak(const EopRows& rows, std::string_view title, TextOutput& output);
void write_erp(const EopRows& rows, std::string_view title, TextOutput& output);
void write_finals(const EopRows& rows, std::string_view title, TextOutput& output);

}  // namespace terracast
