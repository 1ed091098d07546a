#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/core/time.hpp"

namespace terracast {

using Numbers = std::vector<double>;  ///< An empty cell is `missing`.
using Times = std::vector<Time>;      ///< An empty cell is `no_time`.

/// Text cells. Each distinct text is stored once, since station and method names repeat for millions of rows.
class Texts {
 public:
  Texts() = default;
  Texts(std::size_t count, std::string_view text);

  void push_back(std::string_view text);
  [[nodiscard]] Texts select(std::span<const std::size_t> rows) const;
  [[nodiscard]] std::size_t size() const { return codes_.size(); }
  [[nodiscard]] const std::string& operator[](std::size_t row) const { return levels_[codes_[row]]; }
  /// The row's position in levels().
  [[nodiscard]] std::uint32_t code(std::size_t row) const { return codes_[row]; }
  /// The distinct texts, in order of first appearance.
  [[nodiscard]] const std::vector<std::string>& levels() const { return levels_; }

 private:
  std::vector<std::uint32_t> codes_;
  std::vector<std::string> levels_;
  std::map<std::string, std::uint32_t, std::less<>> code_of_;
};

struct Column {
  std::string name;
  std::variant<Numbers, Times, Texts> cells;
  std::optional<int> decimals{};  ///< Numbers are written rounded to this; by default with every digit.
  std::string empty_text{};       ///< What stands for a missing number in text output.

  std::string unit{};  ///< For formats that describe their variables.
  std::string meaning{};

  [[nodiscard]] std::size_t size() const;
};

/// Named columns of equal length: what readers give and writers take.
struct Table {
  std::vector<Column> columns;
  Texts files;                       ///< Where each row came from; empty for a table made in memory.
  std::vector<std::uint32_t> lines;  ///< Each row's line in its file.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  [[nodiscard]] bool has(std::string_view name) const;
  /// These throw InputError if there is no such column of that type.
  [[nodiscard]] const Numbers& numbers(std::string_view name) const;
  [[nodiscard]] const Times& times(std::string_view name) const;
  [[nodiscard]] const Texts& texts(std::string_view name) const;

  [[nodiscard]] Column& column(std::string_view name);
  /// All missing if there is no such column.
  [[nodiscard]] Numbers numbers_or_missing(std::string_view name) const;

  void remove(std::string_view name);
  /// The given rows, in the given order.
  [[nodiscard]] Table select(std::span<const std::size_t> rows) const;
  /// `file:line`, or `row N` for a table made in memory; for messages.
  [[nodiscard]] std::string where(std::size_t row) const;
  /// The names of its files, or `the table`; for messages.
  [[nodiscard]] std::string source() const;
};

/// The rows of all the tables, matched by column name. A column that one lacks is empty in its rows.
[[nodiscard]] Table stacked(std::vector<Table> tables);

/// Builds a table row by row, with each cell beside its column's name. Every row sets the same columns in one order.
class TableBuilder {
 public:
  TableBuilder& row();
  TableBuilder& number(std::string_view name, double value, std::optional<int> decimals = std::nullopt);
  TableBuilder& count(std::string_view name, std::size_t value) { return number(name, static_cast<double>(value)); }
  TableBuilder& time(std::string_view name, Time value);
  TableBuilder& text(std::string_view name, std::string_view value);
  [[nodiscard]] Table finish() { return std::move(table_); }
  /// For rows read from these lines of a file.
  [[nodiscard]] Table finish(std::string_view file, std::vector<std::uint32_t> lines);

 private:
  template <class Cells>
  Cells& next(std::string_view name, std::optional<int> decimals = std::nullopt);

  Table table_;
  std::size_t next_column_ = 0;
};

}  // namespace terracast
