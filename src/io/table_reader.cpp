#include "terracast/io/table_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "column_parser.hpp"
#include "header.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/cells.hpp"
#include "time_parts.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_rows = 100'000'000;
constexpr std::size_t rows_to_sample = 1U << 14U;
constexpr int most_lines_in_a_cell = 100;

/// A row whose first cell is a spreadsheet's error value is no comment.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [line](const char* error) { return line.starts_with(error); });
}

class TableReader {
 public:
  TableReader(LineReader& lines, Header header) : lines_(&lines), header_(std::move(header)) {
    for (std::size_t i = 0; i <= header_.lines_before; ++i) std::ignore = lines.next();
    if (binding("time") != header_.bindings.end() && binding("date") != header_.bindings.end()) {
      date_cell_ = binding("date")->cell;
      header_.bindings.erase(binding("date"));
    }
    for (const Binding& column : header_.bindings) {
      parsers_.emplace_back(column.spec, lines);
      last_cell_ = std::max(last_cell_, column.cell);
    }
    set_units();
  }

  /// The next rows; none at the end.
  Table read(std::size_t rows) {
    Table table;
    RowBlock block;
    RowBlock next;
    gather(block, rows);
    for (; !block.lines.empty() || block.error; std::swap(block, next)) {
      const bool had_sample = table.lines.size() >= rows_to_sample;
      table.lines.append_range(block.lines);
      if (!had_sample && table.lines.size() >= rows_to_sample) reserve(table, rows);
      parse_while(block, [&] { gather(next, block.error ? 0 : rows - table.lines.size()); });
    }
    if (rows_read_ == 0) throw InputError("{}: there are no rows under the header", lines_->name());
    table.files = Texts(table.lines.size(), lines_->name());
    const bool decimal_commas = std::ranges::any_of(parsers_, &ColumnParser::comma_is_decimal);
    for (ColumnParser& parser : parsers_) table.columns.push_back(parser.take(decimal_commas));
    return table;
  }

 private:
  std::vector<Binding>::iterator binding(std::string_view name) {
    return std::ranges::find_if(header_.bindings, [name](const Binding& b) { return b.spec.name == name; });
  }

  /// Growing the columns step by step would touch twice the memory.
  void reserve(Table& table, std::size_t most) {
    const std::size_t rows = std::min(lines_->likely_lines() / 4 * 5, most);
    table.lines.reserve(rows);
    for (ColumnParser& parser : parsers_) parser.reserve(rows);
  }

  void set_units() {
    for (std::size_t i = 0; i < parsers_.size(); ++i) {
      const Binding& column = header_.bindings[i];
      const std::string& unit = column.unit;
      if (unit.empty() || column.spec.units.empty()) continue;
      const auto factor = unit_factor(column.spec, unit);
      if (!factor) {
        throw lines_->error("the unit {} of {} is not one of {}", quote(unit), column.spec.name,
                            fmt::join(column.spec.units | std::views::transform(&Unit::name), ", "));
      }
      parsers_[i].convert(*factor, column.spec.units.front().name);
    }
  }

  /// Refills the block with up to `rows` rows. An error waits in it, since a cell of an earlier row may be bad too.
  void gather(RowBlock& block, std::size_t rows) {
    block.clear();
    try {
      while (block.lines.size() < rows && !block.is_full() && next_row()) {
        if (rows_read_ == 0 && take_unit_row()) continue;
        if (rows_read_++ == most_rows) throw lines_->error("more than the limit of {} rows", most_rows);
        add_row(block);
      }
    } catch (const InputError&) {
      block.error = std::current_exception();
    }
  }

  /// Parses the block's columns side by side with other work, and throws the error that comes first in the file.
  void parse_while(const RowBlock& block, const std::function<void()>& other_work) {
    std::vector<std::exception_ptr> errors(parsers_.size());
    const auto parse = [&](std::size_t column) {
      try {
        parsers_[column].add(block, column, parsers_.size());
      } catch (const InputError&) {
        errors[column] = std::current_exception();
      }
    };
    parallel_for(parsers_.size() + 1, block.is_full() ? lines_->options().threads : 1,
                 [&](std::size_t task) { task == 0 ? other_work() : parse(task - 1); });
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (errors[i] && (!first || parsers_[i].line() < parsers_[*first].line())) first = i;
    }
    if (first || block.error) std::rethrow_exception(first ? errors[*first] : block.error);
  }

  /// Splits the next line that is not empty, a comment or the header again.
  bool next_row() {
    while (const auto line = lines_->next()) {
      if (is_comment(trim(*line)) || *line == header_.text) continue;
      if (!cells_.split(*line, header_.separator)) continue_quoted_cell(*line);
      if (!cells_[0].empty() || cells_.filled() > 0) return true;
    }
    return false;
  }

  void continue_quoted_cell(std::string_view start) {
    const std::string unclosed = lines_->error("a quote opens here and never closes").what();
    joined_ = start;
    for (int count = 0; !cells_.split(joined_, header_.separator); ++count) {
      const auto line = lines_->next();
      if (!line || count == most_lines_in_a_cell) throw InputError("{}", unclosed);
      (joined_ += '\n') += *line;
    }
  }

  /// A row above the data with text, but no digit, in the numeric columns gives units or a rule. Any after the units,
  /// such as a logger's `Avg` and `Tot`, is passed over.
  bool take_unit_row() {
    const auto is_data = [&](const Binding& b) {
      return (b.spec.kind != ColumnSpec::Kind::text || b.spec.name == "time") &&
             std::ranges::any_of(cells_[b.cell], is_digit) &&
             (b.spec.units.empty() || !unit_factor(b.spec, cells_[b.cell]));
    };
    if (std::ranges::any_of(header_.bindings, is_data)) return false;
    bool found = false;
    for (std::size_t i = 0; i < parsers_.size(); ++i) {
      const std::string_view unit = cells_[header_.bindings[i].cell];
      if (has_units_ || unit.find_first_not_of("-=") == std::string_view::npos) continue;
      header_.bindings[i].unit = unit;
      found = true;
    }
    set_units();
    has_units_ = has_units_ || found;
    return true;
  }

  void add_row(RowBlock& block) {
    if ((cells_.size() > header_.width && cells_.filled() > header_.width) || cells_.size() <= last_cell_) {
      throw lines_->error("{} where the header has {}{}", count_of(cells_.size(), "cell"), header_.width,
                          lines_->line_was_unfinished() ? "; the file looks truncated" : "");
    }
    const auto end = [&] { return static_cast<std::uint32_t>(block.text.size()); };
    const std::uint32_t start = end();
    block.text += cells_.text();
    block.lines.push_back(lines_->line_number());
    for (std::size_t i = 0; const Binding& column : header_.bindings) {
      Cells::Bounds& bounds = block.bounds.emplace_back(cells_.bounds(column.cell, start));
      if (date_cell_ && column.spec.name == "time" && !parse_time(cells_[column.cell], DateOrder::day_first)) {
        bounds.begin = end();
        block.text += fmt::format("{} {}", cells_[*date_cell_], cells_[column.cell]);
        bounds.end = end();
      }
      if (lines_->line_was_unfinished() && column.cell + 1 == cells_.size()) block.unfinished = i;
      ++i;
    }
  }

  LineReader* lines_;
  Header header_;
  std::vector<ColumnParser> parsers_;
  std::optional<std::size_t> date_cell_;  ///< Set where `time` may hold only the time of day.
  std::size_t last_cell_ = 0;
  std::size_t rows_read_ = 0;
  bool has_units_ = false;
  Cells cells_;
  std::string joined_;
};

}  // namespace

HeaderMatch header_of(const LineReader& lines, const Schema& schema) {
  Header header = find_header(lines, schema);
  return header.absent.empty() ? HeaderMatch{std::move(header.bindings), header.separator, std::move(header.cells)}
                               : HeaderMatch{};
}

Table read_table(LineReader& lines, const Schema& schema) {
  Table whole;
  read_pieces(lines, schema, most_rows + 1, [&](Table piece) { whole = std::move(piece); });
  return whole;
}

void read_pieces(LineReader& lines, const Schema& schema, std::size_t rows, const std::function<void(Table)>& use) {
  if (lines.peek().empty()) throw InputError("{}: the file is empty", lines.name());
  Header header = find_header(lines, schema);
  if (std::ranges::equal(header.absent, schema | std::views::filter(&ColumnSpec::required), {}, {},
                         &ColumnSpec::name)) {
    throw InputError("{}: found no header with the columns {}; is this the right kind of file?", lines.name(),
                     fmt::join(header.absent, ", "));
  }
  if (!header.absent.empty()) {
    throw InputError("{}:{}: the header {} lacks the column{} {}; if it has another name, give --columns {}=NAME",
                     lines.name(), header.lines_before + 1, quote(header.text), header.absent.size() > 1 ? "s" : "",
                     fmt::join(header.absent, ", "), header.absent.front());
  }
  mark_columns_found(header, lines.options());
  TableReader reader(lines, std::move(header));
  const auto time = std::ranges::find_if(schema, is_composite_time);
  for (Table piece = reader.read(rows); piece.rows() > 0; piece = reader.read(rows)) {
    if (time != schema.end()) combine_time_parts(piece, *time);
    use(std::move(piece));
  }
}

}  // namespace terracast
