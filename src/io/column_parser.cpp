#include "column_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "spreadsheet_text.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/missing_marks.hpp"

namespace terracast {
namespace {

/// Above any measurement, and below the fill values of NetCDF (9.97e36) and GIS programs (3.4e38).
constexpr double largest_number = 1e30;

struct Decimal {
  double value = missing;
  std::size_t decimals = 0;  ///< The characters from the point on.
};

/// A number such as -12.5 of up to 15 digits. Both sides of its one division are exact, so it rounds correctly
/// (Clinger 1990). Anything else is missing.
Decimal plain_decimal(std::string_view cell) {
  static constexpr std::array powers{1.0, 1.0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,
                                     1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  const bool is_negative = cell.front() == '-';
  std::size_t at = is_negative ? 1 : 0;
  if (at == cell.size() || cell.size() >= powers.size() || !is_digit(cell[at])) return {};
  std::int64_t digits = 0;
  const auto take_digits = [&] {
    for (; at < cell.size() && is_digit(cell[at]); ++at) digits = 10 * digits + (cell[at] - '0');
  };
  take_digits();
  const std::size_t decimals = cell.size() - at;
  if (decimals > 0 && cell[at++] != '.') return {};
  take_digits();
  if (at < cell.size()) return {};
  return {static_cast<double>(digits) / (is_negative ? -powers[decimals] : powers[decimals]), decimals};
}

/// `2024`, `2024-03`, `2024/3` or `Mar 2024`.
std::optional<Time> start_of_period(std::string_view cell) {
  if (cell.size() == 4) return parse_time(fmt::format("{}-01-01", cell));
  if (is_letter(cell.front())) return parse_time(fmt::format("1 {}", cell));
  const bool is_month = (cell.size() == 6 || cell.size() == 7) && (cell[4] == '-' || cell[4] == '/');
  return is_month ? parse_time(fmt::format("{}-01", cell)) : std::nullopt;
}

/// Whether a comma could be separating thousands: 1,234 or -12,345, but not 0,123.
bool fits_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.find(',') <= 3 && cell.find(',') + 4 == cell.size() && is_digit(cell.front()) && cell.front() != '0';
}

}  // namespace

ColumnParser::ColumnParser(const ColumnSpec& spec, const LineReader& lines)
    : lines_(&lines), column_{spec.name, Numbers{}}, takes_periods_(spec.takes_periods) {
  if (spec.kind == ColumnSpec::Kind::time) column_.cells = Times{};
  if (spec.kind == ColumnSpec::Kind::text) column_.cells = Texts{};
  if (const auto& order = lines.options().date_order) {
    order_ = *order == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
}

void ColumnParser::reserve(std::size_t rows) {
  if (auto* numbers = std::get_if<Numbers>(&column_.cells)) numbers->reserve(rows);
  if (auto* times = std::get_if<Times>(&column_.cells)) times->reserve(rows);
}

void ColumnParser::add(const RowBlock& block, std::size_t index, std::size_t count) {
  const auto fill = [&](auto& values, const auto& parse) {
    for (std::size_t row = 0; row < block.lines.size(); ++row) {
      line_ = block.lines[row];
      values.push_back(parse(block.cell(row * count + index)));
    }
  };
  if (auto* numbers = std::get_if<Numbers>(&column_.cells)) {
    fill(*numbers, [&](std::string_view cell) { return number(cell); });
  } else if (auto* times = std::get_if<Times>(&column_.cells)) {
    fill(*times, [&](std::string_view cell) { return time(cell, times->size()); });
  } else {
    fill(std::get<Texts>(column_.cells), [](std::string_view cell) {
      return cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell;
    });
  }
  if (block.unfinished == index && last_is_short_) {
    throw error("the file looks truncated inside {}; if it is whole, end it with a line break",
                quote(block.cell(block.bounds.size() - count + index)));
  }
}

double ColumnParser::number(std::string_view cell) {
  last_is_short_ = false;
  if (cell.empty()) return missing;
  // The usual cell settles nothing new, and needs none of the checks below.
  if (const auto [value, decimals] = plain_decimal(cell);
      decimals >= fewest_decimals_ && (decimals == 0 || decimal_mark_ == '.') && value > -999) {
    return converted(value);
  }
  return unusual_number(cell);
}

double ColumnParser::converted(double value) const {
  // Dividing by 1000 gives the number that the digits spell; multiplying by 0.001 can miss it by a bit.
  return factor_ < 1 ? value / (1 / factor_) : value * factor_;
}

double ColumnParser::unusual_number(std::string_view cell) {
  constexpr std::string_view typeset_minus = "\u2212";
  if (cell.starts_with(typeset_minus)) return number("-" + std::string(cell.substr(typeset_minus.size())));
  const auto* const mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  const bool has_mark = mark != cell.end();
  const auto value = parse_number(cell, has_mark ? *mark : '.');
  if (!value && !is_missing_mark(cell)) throw error("{} is {}, not a number", column_.name, quote(cell));
  if (!value || is_missing_code(*value)) return missing;

  if (has_mark && std::exchange(decimal_mark_, *mark) == (*mark == '.' ? ',' : '.')) {
    throw error("{} is {}, but earlier rows use the other decimal mark", column_.name, quote(cell));
  }
  if (has_mark && *mark == ',') {
    comma_is_decimal_ = comma_is_decimal_ || !fits_thousands(cell);
    if (maybe_thousands_.empty()) {
      maybe_thousands_ =
          error("the comma in {} could mark decimals or thousands; write the number with a point or none", quote(cell))
              .what();
    }
  }
  constexpr std::size_t rows_to_trust = 20;
  const auto decimals = static_cast<std::size_t>(cell.end() - mark);
  last_is_short_ = decimals < fewest_decimals_ && column_.size() >= rows_to_trust;
  fewest_decimals_ = std::min(fewest_decimals_, decimals);
  if (std::abs(*value) > largest_number) {
    throw error("{} is {}, too large for a measurement; if it marks a gap, empty the cell", column_.name, quote(cell));
  }
  return converted(*value);
}

Time ColumnParser::time(std::string_view cell, std::size_t row) {
  if (const auto time = parse_time(cell, order_)) return *time;
  if (is_missing_mark(cell)) return no_time;
  if (const auto start = takes_periods_ ? start_of_period(cell) : std::nullopt) return *start;
  const auto day_first = parse_time(cell, DateOrder::day_first);
  const auto month_first = parse_time(cell, DateOrder::month_first);
  if (!day_first && !month_first) {
    const bool is_mjd = parse_number(cell).value_or(0) > 10'000 && parse_number(cell).and_then(from_mjd);
    throw error(
        "{} is {}, not a date with a four-digit year from {} to {}, such as 2024-01-31{}", column_.name, quote(cell),
        first_year, last_year,
        is_mjd ? "; format a spreadsheet's day numbers as dates, or if it is an MJD, give --columns mjd=NAME" : "");
  }
  if (order_ != DateOrder::unknown) {
    throw error("{} has day and month the other way round from earlier rows or --date-order", quote(cell));
  }
  if (!day_first || !month_first) {
    order_ = day_first ? DateOrder::day_first : DateOrder::month_first;
    return time(cell, row);
  }
  if (*day_first != *month_first) {
    month_first_readings_.emplace_back(row, *month_first);
    if (ambiguous_date_.empty()) {
      ambiguous_date_ = error("{} could be {} or {}; say which with --date-order dmy or mdy", quote(cell),
                              format_date(*day_first), format_date(*month_first))
                            .what();
    }
  }
  return *day_first;
}

Column ColumnParser::take(bool decimal_commas) {
  if (!maybe_thousands_.empty() && !decimal_commas) throw InputError("{}", maybe_thousands_);
  if (!ambiguous_date_.empty() && order_ == DateOrder::unknown) throw InputError("{}", ambiguous_date_);
  if (order_ == DateOrder::month_first) {
    for (const auto& [row, time] : month_first_readings_) std::get<Times>(column_.cells)[row] = time;
  }
  month_first_readings_.clear();
  return {
      .name = column_.name,
      .cells = std::visit([](auto& cells) { return decltype(column_.cells)(std::exchange(cells, {})); }, column_.cells),
      .unit = column_.unit};
}

}  // namespace terracast
