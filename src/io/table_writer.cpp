#include "terracast/io/table_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "spreadsheet_text.hpp"

namespace terracast {
namespace {

/// Spells the cells of one column.
class CellFormat {
 public:
  explicit CellFormat(const Column& column) : column_(&column) {
    if (const auto* times = std::get_if<Times>(&column.cells)) {
      dates_only_ = std::ranges::all_of(*times, [](Time time) { return time == no_time || is_midnight(time); });
    }
  }

  void append(std::string& out, std::size_t row) const {
    if (const auto* numbers = std::get_if<Numbers>(&column_->cells)) {
      if (std::isnan((*numbers)[row])) {
        out += column_->empty_text;
      } else {
        std::array<char, 32> text;  // NOLINT(*-member-init): the longest number has 24 characters
        out.append(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), as_written((*numbers)[row], *column_)));
      }
    } else if (const auto* times = std::get_if<Times>(&column_->cells)) {
      if ((*times)[row] != no_time) (dates_only_ ? append_date : append_timestamp)(out, (*times)[row]);
    } else {
      out += std::get<Texts>(column_->cells)[row];
    }
  }

 private:
  const Column* column_;
  bool dates_only_ = false;
};

std::string csv_text(const std::string& text) {
  std::string cell = needs_apostrophe(text) ? "'" + text : text;
  if (cell.find_first_of(",;\t\"\n\r") == std::string::npos && !cell.starts_with('#')) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// The header and cells of a column, padded to one width.
std::vector<std::string> aligned_cells(const Column& column) {
  const auto* numbers = std::get_if<Numbers>(&column.cells);
  const CellFormat format(column);
  std::vector<std::string> cells{column.name};
  for (std::size_t row = 0; row < column.size(); ++row) {
    const double value = numbers == nullptr ? missing : (*numbers)[row];
    if (!std::isnan(value) && column.decimals) {
      cells.push_back(fmt::format("{:.{}f}", value, *column.decimals));
    } else if (!std::isnan(value) && value != std::trunc(value)) {
      cells.push_back(fmt::format("{:.4g}", value));
    } else {
      format.append(cells.emplace_back(), row);
    }
  }
  const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
  for (std::string& cell : cells) {
    cell = numbers == nullptr ? fmt::format("{:<{}}  ", cell, width) : fmt::format("{:>{}}  ", cell, width);
  }
  return cells;
}

}  // namespace

double as_written(double value, const Column& column) {
  if (!column.decimals) return value;
  double scale = 1;
  for (int i = 0; i < *column.decimals; ++i) scale *= 10;
  return std::round(value * scale) / scale + 0.0;  // Adding zero turns -0 into 0.
}

void write_csv(const Table& table, TextOutput& output) {
  std::string out;
  std::vector<CellFormat> formats;
  std::vector<std::vector<std::string>> escaped_levels;
  for (const Column& column : table.columns) {
    out += (formats.empty() ? "" : ",") + csv_text(column.name);
    formats.emplace_back(column);
    escaped_levels.emplace_back();
    if (const auto* texts = std::get_if<Texts>(&column.cells)) {
      std::ranges::transform(texts->levels(), std::back_inserter(escaped_levels.back()), csv_text);
    }
  }
  out += '\n';
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t c = 0; c < formats.size(); ++c) {
      if (const auto* texts = std::get_if<Texts>(&table.columns[c].cells)) {
        out += escaped_levels[c][texts->code(row)];
      } else {
        formats[c].append(out, row);
      }
      out += c + 1 < formats.size() ? ',' : '\n';
    }
    if (out.size() > 1U << 16U) {
      output.write(out);
      out.clear();
    }
  }
  output.write(out);
}

void write_aligned(const Table& table, TextOutput& output, std::size_t width) {
  std::vector<std::string> labels(table.rows() + 1);  // The leading text columns.
  std::vector<std::string> lines = labels;
  const auto flush = [&] {
    for (const std::string& line : lines) output.write(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
  };
  for (const Column& column : table.columns) {
    const std::vector<std::string> cells = aligned_cells(column);
    const bool only_labels = lines.front() == labels.front();
    if (!only_labels && lines.front().size() + cells.front().size() > width) {
      flush();
      output.write("\n");
      lines = labels;
    }
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += cells[i];
    if (only_labels && std::holds_alternative<Texts>(column.cells)) labels = lines;
  }
  flush();
}

}  // namespace terracast
