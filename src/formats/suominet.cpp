// SuomiNet .plt: day of year, PWV, its error, ZTD (mm), pressure, deg C, humidity and more. Station and year are only
// in the file's name, such as P014dy_2015.plt.
#include <algorithm>
#include <filesystem>

#include "ztd_rows.hpp"

namespace terracast {

bool is_suominet(std::string_view start) {
  const auto fields = words(first_line_of(start));
  if (fields.size() < 7 || fields.size() > 10 ||
      !std::ranges::all_of(fields, [](auto field) { return parse_number(field).has_value(); })) {
    return false;
  }
  const double day = parse_number(fields[0]).value_or(0);
  return day >= 1 && day < 367 && fields[0].contains('.');
}

Table read_suominet(LineReader& lines) {
  const std::string name = std::filesystem::path(lines.name()).filename();
  const std::size_t mark = std::min(name.rfind('_', name.find('.')), name.size() - 1);
  const auto new_year = mark < 4 ? std::nullopt : parse_time(name.substr(mark + 1, 4) + "-01-01");
  if (!new_year) {
    throw InputError("{}: a SuomiNet file must keep its station and year in its name, as in P014dy_2015.plt",
                     lines.name());
  }
  const std::string station = name.substr(0, 4);

  ZtdRows rows(lines);
  std::size_t width = 0;
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (fields.size() == 0) continue;
    if (lines.line_was_unfinished() && width > 0) std::ignore = fields.text(width - 1);
    width = fields.size();
    if (fields.number(0) < 1 || fields.number(0) > 367) {
      throw lines.error("{} is not a day of the year", fields.number(0));
    }
    rows.add({.station = station,
              .time = *new_year + std::chrono::minutes{std::llround((fields.number(0) - 1) * 1440)},
              .ztd = fields.number(3) < 0 ? missing : fields.number(3),
              .pressure = fields.number(4) < 0 ? missing : fields.number(4),
              .temp = fields.number(5) < -99 ? missing : fields.number(5)});
  }
  return rows.finish();
}

}  // namespace terracast
