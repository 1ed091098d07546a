#include "column_parser.hpp"

#include <algorithm>
#include <array>

#include "spreadsheet_text.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

bool is_missing_mark(std::string_view cell) {
  static constexpr std::array<std::string_view, 13> marks{"",  "na", "n/a", "#n/a", "nan",  "-nan",   "nat",
                                                          "-", "--", ".",   "null", "none", "missing"};
  return std::ranges::contains(marks, lower(cell));
}

bool is_missing_code(double value) { return value == -999 || value == -9999 || value == -99999 || value == -999.9; }

/// Whether a comma could be separating thousands: 1,234 or -12,345, but not 0,123.
bool fits_thousands(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.find(',') <= 3 && cell.find(',') + 4 == cell.size() && is_digit(cell.front()) && cell.front() != '0';
}

}  // namespace

ColumnParser::ColumnParser(const ColumnSpec& spec, const LineReader& lines)
    : lines_(&lines), column_{spec.name, Numbers{}} {
  if (spec.kind == ColumnSpec::Kind::time) column_.cells = Times{};
  if (spec.kind == ColumnSpec::Kind::text) column_.cells = Texts{};
  if (const auto& order = lines.options().date_order) {
    order_ = *order == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
}

void ColumnParser::add(std::string_view cell) {
  if (auto* numbers = std::get_if<Numbers>(&column_.cells)) {
    numbers->push_back(number(cell));
  } else if (auto* times = std::get_if<Times>(&column_.cells)) {
    times->push_back(time(cell, times->size()));
  } else {
    std::get<Texts>(column_.cells).push_back(cell.starts_with('\'') && needs_apostrophe(cell) ? cell.substr(1) : cell);
  }
}

double ColumnParser::number(std::string_view cell) {
  constexpr std::string_view typeset_minus = "\u2212";
  if (cell.starts_with(typeset_minus)) return number("-" + std::string(cell.substr(typeset_minus.size())));
  const auto* const mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  const bool has_mark = mark != cell.end();
  const auto value = parse_number(cell, has_mark ? *mark : '.');
  if (!value && !is_missing_mark(cell)) throw lines_->error("{} is {}, not a number", column_.name, quote(cell));
  last_is_short_ = false;
  if (!value || is_missing_code(*value)) return missing;

  if (has_mark && std::exchange(decimal_mark_, *mark) == (*mark == '.' ? ',' : '.')) {
    throw lines_->error("{} is {}, but earlier rows use the other decimal mark", column_.name, quote(cell));
  }
  if (has_mark && *mark == ',') {
    comma_is_decimal_ = comma_is_decimal_ || !fits_thousands(cell);
    if (maybe_thousands_.empty()) {
      maybe_thousands_ =
          lines_
              ->error("the comma in {} could mark decimals or thousands; write the number with a point or none",
                      quote(cell))
              .what();
    }
  }
  constexpr std::size_t rows_to_trust = 20;
  const auto decimals = static_cast<std::size_t>(cell.end() - mark);
  last_is_short_ = decimals < fewest_decimals_ && column_.size() >= rows_to_trust;
  fewest_decimals_ = std::min(fewest_decimals_, decimals);
  // Dividing by 1000 gives the number that the digits spell; multiplying by 0.001 can miss it by a bit.
  return factor_ < 1 ? *value / (1 / factor_) : *value * factor_;
}

Time ColumnParser::time(std::string_view cell, std::size_t row) {
  if (const auto time = parse_time(cell, order_)) return *time;
  if (is_missing_mark(cell)) return no_time;
  const auto day_first = parse_time(cell, DateOrder::day_first);
  const auto month_first = parse_time(cell, DateOrder::month_first);
  if (!day_first && !month_first) {
    throw lines_->error("{} is {}, not a date with a four-digit year from {} to {}, such as 2024-01-31", column_.name,
                        quote(cell), first_year, last_year);
  }
  if (order_ != DateOrder::unknown) {
    throw lines_->error("{} has day and month the other way round from earlier rows or --date-order", quote(cell));
  }
  if (!day_first || !month_first) {
    order_ = day_first ? DateOrder::day_first : DateOrder::month_first;
    return time(cell, row);
  }
  if (*day_first != *month_first) {
    month_first_readings_.emplace_back(row, *month_first);
    if (ambiguous_date_.empty()) {
      ambiguous_date_ = lines_
                            ->error("{} could be {} or {}; say which with --date-order dmy or mdy", quote(cell),
                                    format_date(*day_first), format_date(*month_first))
                            .what();
    }
  }
  return *day_first;
}

Column ColumnParser::take() {
  if (!maybe_thousands_.empty() && !comma_is_decimal_) throw InputError("{}", maybe_thousands_);
  if (!ambiguous_date_.empty() && order_ == DateOrder::unknown) throw InputError("{}", ambiguous_date_);
  if (order_ == DateOrder::month_first) {
    for (const auto& [row, time] : month_first_readings_) std::get<Times>(column_.cells)[row] = time;
  }
  month_first_readings_.clear();
  return {column_.name,
          std::visit([](auto& cells) { return decltype(column_.cells)(std::exchange(cells, {})); }, column_.cells)};
}

}  // namespace terracast
