#include "terracast/core/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

template <class Cells>
const Cells& cells_named(const Table& table, std::string_view name, std::string_view kind) {
  const auto column = std::ranges::find(table.columns, name, &Column::name);
  const Cells* cells = column == table.columns.end() ? nullptr : std::get_if<Cells>(&column->cells);
  if (cells == nullptr) {
    throw InputError("{} has no column '{}' of {}", table.source(), name, kind);
  }
  return *cells;
}

template <class Cell>
std::vector<Cell> pick(const std::vector<Cell>& cells, std::span<const std::size_t> rows) {
  std::vector<Cell> picked(rows.size());
  std::ranges::transform(rows, picked.begin(), [&](std::size_t row) { return cells[row]; });
  return picked;
}

Texts pick(const Texts& cells, std::span<const std::size_t> rows) { return cells.select(rows); }

template <class Cells>
void append(Cells& cells, const Cells& more) {
  for (std::size_t row = 0; row < more.size(); ++row) cells.push_back(more[row]);
}

void pad(Numbers& cells, std::size_t size) { cells.resize(size, missing); }
void pad(Times& cells, std::size_t size) { cells.resize(size, no_time); }
void pad(Texts& cells, std::size_t size) {
  while (cells.size() < size) cells.push_back("");
}

}  // namespace

Texts::Texts(std::size_t count, std::string_view text) {
  push_back(text);
  codes_.resize(count);
}

void Texts::push_back(std::string_view text) {
  // Rows mostly repeat the last text, or go through the texts in turn.
  for (const std::uint32_t ahead : {0U, 1U}) {
    if (codes_.empty() || codes_.back() + ahead == levels_.size() || levels_[codes_.back() + ahead] != text) continue;
    codes_.push_back(codes_.back() + ahead);
    return;
  }
  auto found = code_of_.find(text);
  if (found == code_of_.end()) {
    found = code_of_.emplace(text, static_cast<std::uint32_t>(levels_.size())).first;
    levels_.emplace_back(text);
  }
  codes_.push_back(found->second);
}

Texts Texts::select(std::span<const std::size_t> rows) const {
  Texts picked;
  picked.codes_.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && codes_[rows[i]] == codes_[rows[i - 1]]) {
      picked.codes_.push_back(picked.codes_.back());
    } else {
      picked.push_back((*this)[rows[i]]);
    }
  }
  return picked;
}

std::size_t Column::size() const {
  return std::visit([](const auto& values) { return values.size(); }, cells);
}

bool Table::has(std::string_view name) const { return std::ranges::contains(columns, name, &Column::name); }

const Numbers& Table::numbers(std::string_view name) const { return cells_named<Numbers>(*this, name, "numbers"); }

const Times& Table::times(std::string_view name) const { return cells_named<Times>(*this, name, "times"); }

const Texts& Table::texts(std::string_view name) const { return cells_named<Texts>(*this, name, "text"); }

Column& Table::column(std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  if (found == columns.end()) throw InputError("{} has no column '{}'", source(), name);
  return *found;
}

Numbers Table::numbers_or_missing(std::string_view name) const {
  return has(name) ? numbers(name) : Numbers(rows(), missing);
}

void Table::remove(std::string_view name) {
  std::erase_if(columns, [name](const Column& column) { return column.name == name; });
}

Table Table::select(std::span<const std::size_t> rows) const {
  Table result;
  if (!lines.empty()) {
    result.files = pick(files, rows);
    result.lines = pick(lines, rows);
  }
  for (const Column& column : columns) {
    std::visit(
        [&](const auto& cells) {
          result.columns.push_back(
              {column.name, pick(cells, rows), column.decimals, column.empty_text, column.unit, column.meaning});
        },
        column.cells);
  }
  return result;
}

std::string Table::where(std::size_t row) const {
  return lines.empty() ? fmt::format("row {}", row + 1) : fmt::format("{}:{}", files[row], lines[row]);
}

std::string Table::source() const {
  return lines.empty() ? "the table" : fmt::to_string(fmt::join(files.levels(), ", "));
}

Table stacked(std::vector<Table> tables) {
  if (tables.size() == 1) return std::move(tables.front());
  Table result;
  std::size_t rows = 0;
  for (const Table& table : tables) {
    for (const Column& column : table.columns) {
      std::visit(
          [&]<class Cells>(const Cells& cells) {
            if (!result.has(column.name)) result.columns.push_back({column.name, Cells{}, column.decimals});
            auto& joined = std::get<Cells>(std::ranges::find(result.columns, column.name, &Column::name)->cells);
            pad(joined, rows);
            append(joined, cells);
          },
          column.cells);
    }
    append(result.files, table.files);
    append(result.lines, table.lines);
    rows += table.rows();
  }
  for (Column& column : result.columns) std::visit([rows](auto& cells) { pad(cells, rows); }, column.cells);
  if (result.lines.size() != rows) result.lines.clear();
  return result;
}

template <class Cells>
Cells& TableBuilder::next(std::string_view name, std::optional<int> decimals) {
  if (next_column_ == table_.columns.size()) table_.columns.push_back({std::string(name), Cells{}, decimals});
  return std::get<Cells>(table_.columns[next_column_++].cells);
}

Table TableBuilder::finish(std::string_view file, std::vector<std::uint32_t> lines) {
  table_.files = Texts(lines.size(), file);
  table_.lines = std::move(lines);
  return finish();
}

TableBuilder& TableBuilder::row() {
  next_column_ = 0;
  return *this;
}

TableBuilder& TableBuilder::number(std::string_view name, double value, std::optional<int> decimals) {
  next<Numbers>(name, decimals).push_back(value);
  return *this;
}

TableBuilder& TableBuilder::time(std::string_view name, Time value) {
  next<Times>(name).push_back(value);
  return *this;
}

TableBuilder& TableBuilder::text(std::string_view name, std::string_view value) {
  next<Texts>(name).push_back(value);
  return *this;
}

}  // namespace terracast
