#pragma once

#include <optional>
#include <string_view>

#include "terracast/core/matrix.hpp"
#include "terracast/core/time.hpp"
#include "terracast/io/line_reader.hpp"

/// The IERS's line-per-day formats. A `starts_` test looks only at a line's date; a parser demands the whole line.
namespace terracast {

/// One day's observed values, in arcsec and s.
struct EopRow {
  Time time;
  double x = missing;
  double y = missing;
  double ut1_utc = missing;
  double lod = missing;
  double dx = missing;
  double dy = missing;
  double x_err = missing;
  double y_err = missing;
  bool pole_predicted = false;
};

[[nodiscard]] bool starts_c04_row(std::string_view line);
[[nodiscard]] EopRow parse_c04_row(std::string_view line, const LineReader& lines);

[[nodiscard]] bool starts_finals_row(std::string_view line);
[[nodiscard]] EopRow parse_finals_row(std::string_view line, const LineReader& lines);

}  // namespace terracast
