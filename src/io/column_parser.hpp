#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "row_block.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/schema.hpp"

namespace terracast {

/// Turns one column's cells into values. It settles from the whole column what one cell leaves open: the decimal
/// mark, and whether the day or the month comes first. Each has cache lines of its own, since they run side by side.
class alignas(64) ColumnParser {
 public:
  ColumnParser(const ColumnSpec& spec, const LineReader& lines);

  void convert(double factor, std::string_view tidy_unit) {
    factor_ = factor;
    column_.unit = tidy_unit;
  }
  void reserve(std::size_t rows);
  /// Takes its cells from a block, in which it is column `index` of `count`.
  void add(const RowBlock& block, std::size_t index, std::size_t count);
  /// The line of the last cell that it tried to take.
  [[nodiscard]] std::uint32_t line() const { return line_; }
  /// Whether a cell such as 1,5 has shown that commas mark decimals.
  [[nodiscard]] bool comma_is_decimal() const { return comma_is_decimal_; }
  /// The values added since the last call.
  /// @param decimal_commas  whether any column of the table has shown that.
  [[nodiscard]] Column take(bool decimal_commas);

 private:
  template <class... Args>
  [[nodiscard]] InputError error(fmt::format_string<Args...> format, Args&&... args) const {
    return lines_->error_at(line_, format, std::forward<Args>(args)...);
  }
  double number(std::string_view cell);
  double unusual_number(std::string_view cell);
  [[nodiscard]] double converted(double value) const;
  Time time(std::string_view cell, std::size_t row);

  const LineReader* lines_;
  std::uint32_t line_ = 0;
  Column column_;
  double factor_ = 1;

  char decimal_mark_ = 0;
  std::string maybe_thousands_;  ///< The message for a cell like 1,234, while no other cell has settled its meaning.
  bool comma_is_decimal_ = false;
  std::size_t fewest_decimals_ = std::string_view::npos;
  bool last_is_short_ = false;  ///< It had fewer decimals than all before it, as when a file is cut inside a number.

  bool takes_periods_;
  DateOrder order_ = DateOrder::unknown;
  std::vector<std::pair<std::size_t, Time>> month_first_readings_;  ///< For rows provisionally read day first.
  std::string ambiguous_date_;                                      ///< The message, should they stay unsettled.
};

}  // namespace terracast
