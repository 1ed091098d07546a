// The U.S. Climate Reference Network's hourly02 and daily01 products: blank-separated fields with no header.
#include <algorithm>
#include <array>

#include "line_fields.hpp"
#include "soil_layouts.hpp"

namespace terracast {
namespace {

/// Fields counted from 0.
struct Product {
  std::size_t width;
  std::size_t temp;
  std::size_t precip;
  std::size_t moisture;
};

constexpr Product hourly{38, 9, 12, 28};
constexpr Product daily{28, 8, 9, 18};
constexpr std::array depths{"sm_5cm", "sm_10cm", "sm_20cm", "sm_50cm", "sm_100cm"};

/// Copies that went through a spreadsheet have other separators.
std::string with_blanks(std::string_view line) {
  std::string text(line);
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  return text;
}

}  // namespace

bool is_uscrn(std::string_view first_line) {
  const std::string text = with_blanks(first_line);
  const auto fields = words(text);
  return (fields.size() == hourly.width || fields.size() == daily.width) && fields[0].size() <= 5 &&
         fields[1].size() == 8 && std::ranges::all_of(fields[0], is_digit) && std::ranges::all_of(fields[1], is_digit);
}

Table read_uscrn(LineReader& lines) {
  const Product product = words(with_blanks(first_line_of(lines.peek()))).size() == hourly.width ? hourly : daily;
  LineRows rows(lines);
  while (const auto line = lines.next()) {
    const std::string text = with_blanks(*line);
    const LineFields fields(text, lines);
    if (fields.size() == 0) continue;
    if (fields.size() != product.width)
      throw lines.error("{} where USCRN has {}", count_of(fields.size(), "field"), product.width);
    const auto date = parse_time(fields.text(1));
    const int clock = product.width == hourly.width ? fields.whole(2) : 0;
    if (!date || clock < 0 || clock > 2400) throw lines.error("there is no such date or time");
    const auto value = [&](std::size_t field) { return fields.number(field) <= -99 ? missing : fields.number(field); };
    TableBuilder& row = rows.row();
    row.text("station", fmt::format("{:0>5}", fields.text(0)))
        .time("time", *date + std::chrono::minutes{clock / 100 * 60 + clock % 100});
    for (std::size_t d = 0; d < depths.size(); ++d) row.number(depths[d], value(product.moisture + d));
    row.number("precip", value(product.precip)).number("temp", value(product.temp));
  }
  return rows.finish("readings");
}

}  // namespace terracast
