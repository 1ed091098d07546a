// USNO finals2000A (.all, .data, .daily): fixed columns, which may touch. Only the Bulletin A values are read.
#include <algorithm>
#include <cmath>

#include "eop_rows.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

/// Columns count from 1 and include both ends, as in the format's description.
std::string_view columns(std::string_view line, std::size_t first, std::size_t last) {
  return trim(line.substr(std::min(first - 1, line.size()), last - first + 1));
}

/// The MJD, if the two-digit year, month and day agree with it.
std::optional<Time> epoch_of(std::string_view line) {
  const auto time = parse_number(columns(line, 8, 15)).and_then(from_mjd);
  if (!time) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(*time)};
  const bool agrees = parse_number(columns(line, 1, 2)) == static_cast<int>(date.year()) % 100 &&
                      parse_number(columns(line, 3, 4)) == static_cast<unsigned>(date.month()) &&
                      parse_number(columns(line, 5, 6)) == static_cast<unsigned>(date.day());
  return agrees ? time : std::nullopt;
}

class Fields {
 public:
  Fields(std::string_view line, const LineReader& lines) : line_(line), lines_(&lines) {}

  /// Whether the flag in this column is I. It may also be P, or blank.
  [[nodiscard]] bool observed(std::size_t column) const {
    const std::string_view flag = columns(line_, column, column);
    if (!flag.empty() && flag != "I" && flag != "P") {
      throw lines_->error("column {} is {}, not the flag I or P", column, quote(flag));
    }
    return flag == "I";
  }

  [[nodiscard]] double number(std::size_t first, std::size_t last) const {
    if (line_.size() < last) throw lines_->error("the line ends before column {}; is the file truncated?", last);
    const std::string_view text = columns(line_, first, last);
    const auto value = parse_number(text);
    if (!value && !text.empty()) throw lines_->error("columns {}-{} hold {}, not a number", first, last, quote(text));
    return value.value_or(missing);
  }

  /// From ms or mas with up to four decimals, to the nearest double in s or arcsec.
  [[nodiscard]] double thousandths(std::size_t first, std::size_t last) const {
    return columns(line_, first, last).empty() ? missing : std::round(number(first, last) * 1e4) / 1e7;
  }

 private:
  std::string_view line_;
  const LineReader* lines_;
};

}  // namespace

bool starts_finals_row(std::string_view line) { return epoch_of(line).has_value(); }

EopRow parse_finals_row(std::string_view line, const LineReader& lines) {
  const auto time = epoch_of(line);
  if (!time) throw lines.error("{} does not start with a date and its MJD; is the file truncated?", quote(line));
  const Fields fields(line, lines);
  EopRow row{.time = *time, .pole_predicted = columns(line, 17, 17) == "P"};
  if (fields.observed(17)) {
    // An observed pole comes with UT1, so a whole line reaches the end of UT1's error.
    if (line.size() < 78) throw lines.error("the line ends before column 78; is the file truncated?");
    row.x = fields.number(19, 27);
    row.x_err = fields.number(28, 36);
    row.y = fields.number(38, 46);
    row.y_err = fields.number(47, 55);
  }
  if (fields.observed(58)) {
    row.ut1_utc = fields.number(59, 68);
    row.lod = fields.thousandths(80, 86);
  }
  if (fields.observed(96)) {
    row.dx = fields.thousandths(98, 106);
    row.dy = fields.thousandths(117, 125);
  }
  return row;
}

}  // namespace terracast
