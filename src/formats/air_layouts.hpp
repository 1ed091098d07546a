#pragma once

#include <cmath>
#include <map>

#include "terracast/core/text.hpp"
#include "terracast/formats/air.hpp"
#include "terracast/io/table_reader.hpp"

/// What the readers of air-quality layouts share.
namespace terracast::air {

/// A file as its layout's reader leaves it: pollutants as written, stamps unmoved.
struct Raw {
  AirFile file;
  bool hour_ending = false;
  /// Of the pollutants whose unit the file states or the layout fixes: `ug/m3`, `mg/m3`, `ppb` or `ppm`.
  std::map<std::string, std::string, std::less<>> units{};
};

/// Each gives nothing, and leaves the lines unread, if the file is not in its layout.
[[nodiscard]] std::optional<Raw> read_cnemc_wide(LineReader& lines, const AirOptions& options, const Context& context);
[[nodiscard]] std::optional<Raw> read_epa(LineReader& lines, const Context& context);
[[nodiscard]] std::optional<Raw> read_openaq(LineReader& lines, const Context& context);
/// Every layout with one column per quantity.
[[nodiscard]] Raw read_columns(LineReader& lines, const AirOptions& options, const Context& context);

inline constexpr std::string_view open_meteo = "Open-Meteo";
/// The place and clock in the lines above the header, if they are Open-Meteo's: `latitude,longitude,elevation,
/// utc_offset_seconds,...` and one row of those.
[[nodiscard]] std::optional<AirFile> open_meteo_title(const LineReader& lines, std::string_view title);
/// Open-Meteo's hourly rain, radiation and sunshine are those of the hour before the stamp. This gives each row those
/// of the hour that it starts, so the last row has none.
void move_preceding_hours(AirFile& file);

struct Quantity {
  ColumnSpec spec;
  double lowest = 0;  ///< What is possible, in the tidy unit.
  double highest = 0;
  bool is_pollutant = false;
  double molar_mass = missing;  ///< g/mol, of a gas.
};

/// In lower case, without quotes, blanks, underscores and separators.
[[nodiscard]] std::string squeezed(std::string_view text);

/// The numeric columns of the tidy table.
[[nodiscard]] const std::vector<Quantity>& quantities();
/// The tidy name of a pollutant spelled as `PM2.5` or `O3`; empty for anything else.
[[nodiscard]] std::string_view pollutant_named(std::string_view spelling);
/// One of the units of Raw, from any usual spelling. @throws InputError naming `place` for another unit.
[[nodiscard]] std::string_view concentration_unit(std::string_view spelling, std::string_view place);

/// The offset from UTC at the end of an ISO 8601 stamp.
[[nodiscard]] std::optional<Duration> offset_of(std::string_view stamp);
/// Turns a text column of stamps with offsets into UTC, and gives the least offset: that of standard time.
Duration stamps_to_utc(Table& table, std::string_view name);

/// Replaces a text column by `parse` of each distinct text.
/// @throws InputError, saying what was `expected`, where it gives nothing.
template <class Cells, class Parse>
void parse_column(Table& table, std::string_view name, std::string_view expected, Parse parse) {
  const Texts& texts = table.texts(name);
  std::vector<std::optional<typename Cells::value_type>> parsed;
  for (const std::string& text : texts.levels()) parsed.push_back(parse(text));
  Cells cells;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const auto& cell = parsed[texts.code(row)];
    if (!cell) throw InputError("{}: {} is {}, not {}", table.where(row), name, quote(texts[row]), expected);
    cells.push_back(*cell);
  }
  table.column(name).cells = std::move(cells);
}

/// Notes the unit of one reading of a pollutant. @throws InputError if earlier readings had another.
void note_unit(Raw& raw, std::string_view pollutant, const Table& table, std::size_t row);

}  // namespace terracast::air
