// IERS C04: a date, its MJD, and the values below. Series 20 has the hour before the MJD.
#include "eop_rows.hpp"
#include "fixed_line.hpp"
#include "line_fields.hpp"

namespace terracast {
namespace {

using R = EopRow;
constexpr std::array series_14{&R::x,     &R::y,     &R::ut1_utc, &R::lod,     &R::dx,     &R::dy,
                               &R::x_err, &R::y_err, &R::ut1_err, &R::lod_err, &R::dx_err, &R::dy_err};
constexpr std::array series_20{&R::x,      &R::y,          &R::ut1_utc,    &R::dx,     &R::dy,      &R::x_rate,
                               &R::y_rate, &R::lod,        &R::x_err,      &R::y_err,  &R::ut1_err, &R::dx_err,
                               &R::dy_err, &R::x_rate_err, &R::y_rate_err, &R::lod_err};

struct Layout {
  Time time;
  std::size_t first = 0;  ///< The field of the first value.
  std::span<const EopValue> values;
};

std::optional<Layout> layout_of(std::span<const std::string_view> fields) {
  if (fields.size() < 5) return std::nullopt;
  if (const auto time = dated_mjd(fields)) return Layout{*time, 4, series_14};
  const auto time = dated_mjd({{fields[0], fields[1], fields[2], fields[4]}});
  const double hour = parse_number(fields[3]).value_or(-1);
  if (!time || hour < 0 || hour > 23) return std::nullopt;
  return Layout{std::chrono::floor<std::chrono::days>(*time) + std::chrono::hours{static_cast<int>(hour)}, 5,
                series_20};
}

}  // namespace

bool starts_c04(std::string_view line) {
  const auto fields = words(line);
  const auto layout = layout_of(fields);
  return layout && fields.size() == layout->first + layout->values.size();
}

EopRows read_c04(LineReader& lines) {
  EopRows rows;
  while (const auto line = next_content(lines)) {
    const LineFields fields(*line, lines);
    const auto layout = layout_of(fields.all());
    if (!layout) throw lines.error("{} does not start with a date and its MJD; is the file truncated?", quote(*line));
    if (const std::size_t expected = layout->first + layout->values.size(); fields.size() != expected) {
      throw lines.error("{} fields where C04 has {}; is the file truncated?", fields.size(), expected);
    }
    EopRow& row = rows.emplace_back(EopRow{.time = layout->time, .line = lines.line_number()});
    for (std::size_t i = layout->first; const EopValue value : layout->values) row.*value = fields.number(i++);
  }
  return rows;
}

void write_c04(const EopRows& rows, std::string_view title, TextOutput& output) {
  // Six lines, as in the IERS's file: astropy skips that many.
  output.write(fmt::format(
      "# Earth orientation in the layout of the IERS's 20 C04 series\n"
      "# {}\n"
      "# A zero error, rate or offset stands for a value that is not known\n"
      "# Reference Precession-Nutation Model: IAU 2000\n"
      "# format(4(i4),f10.2,2(f12.6),f12.7,2(f12.6),2(f12.6),f12.7,2(f12.6),f12.7,2(f12.6),2(f12.6),f12.7)\n"
      "# YR  MM  DD  HH       MJD        x(\")        y(\")  UT1-UTC(s)       dX(\")       dY(\")  xrt(\"/day)"
      "  yrt(\"/day)      LOD(s)        x Er        y Er  UT1-UTC Er       dX Er       dY Er      xrt Er"
      "      yrt Er      LOD Er\n",
      title));
  for (const EopRow& row : rows) {
    const auto [year, month, day] = calendar_day(row.time);
    const auto hour = (row.time - std::chrono::floor<std::chrono::days>(row.time)) / std::chrono::hours{1};
    FixedLine line(row.time);
    line.text(fmt::format("{:4}{:4}{:4}{:4}", year, month, day, hour)).number(to_mjd(row.time), 10, 2);
    for (const EopValue value : series_20) {
      const bool is_time = value == &R::ut1_utc || value == &R::lod || value == &R::ut1_err || value == &R::lod_err;
      line.text(" ").number(row.*value, 11, is_time ? 7 : 6);
    }
    output.write(line.finish());
  }
}

}  // namespace terracast
