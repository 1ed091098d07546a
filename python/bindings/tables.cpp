// Tables to and from columns of NumPy arrays.
#include <fmt/compile.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <ranges>

#include "bindings.hpp"
#include "terracast/evaluate/scores.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast::python {
namespace {

using namespace nb::literals;

/// Each row's position in a list of texts.
using Coded = std::pair<VectorIn<std::int64_t>, std::vector<std::string>>;
using Cells = std::variant<VectorIn<double>, Coded>;

std::size_t size_of(const Cells& cells) {
  const auto* coded = std::get_if<Coded>(&cells);
  return coded == nullptr ? std::get<0>(cells).size() : coded->first.size();
}

const std::string& text_at(const Coded& coded, std::size_t row) {
  return coded.second.at(static_cast<std::size_t>(coded.first(row)));
}

/// Writes CSV for the readers. It is what `DataFrame.to_csv` would write, ten times as fast. Texts come quoted.
void write_cells(const nb::bytes& path, const std::string& header, const std::vector<Cells>& columns) {
  TextOutput output(std::string(path.c_str(), path.size()));
  const nb::gil_scoped_release release;
  fmt::memory_buffer line;
  output.write(header + '\n');
  for (std::size_t row = 0; !columns.empty() && row < size_of(columns.front()); ++row) {
    for (const Cells& cells : columns) {
      if (const auto* coded = std::get_if<Coded>(&cells)) {
        line.append(text_at(*coded, row));
      } else if (const double value = std::get<0>(cells)(row); !std::isnan(value)) {
        fmt::format_to(fmt::appender(line), FMT_COMPILE("{}"), value);
      }
      line.push_back(&cells == &columns.back() ? '\n' : ',');
    }
    if (line.size() < 1U << 16U) continue;
    output.write({line.data(), line.size()});
    line.clear();
  }
  output.write({line.data(), line.size()});
  output.commit();
}

Table to_table(const std::map<std::string, Cells>& columns) {
  Table table;
  for (const auto& [name, cells] : columns) {
    if (const auto* coded = std::get_if<Coded>(&cells)) {
      Texts texts;
      for (std::size_t row = 0; row < size_of(cells); ++row) texts.push_back(text_at(*coded, row));
      table.columns.push_back({name, std::move(texts)});
    } else {
      table.columns.push_back({name, Numbers(std::from_range, span_of(std::get<0>(cells)))});
    }
  }
  return table;
}

/// Scores the rows of a backtest that ran in parts.
nb::list score(const std::map<std::string, Cells>& rows, std::string baseline, std::vector<int> leads, double scale,
               std::map<std::string, std::string> unscaled, bool by_station, bool with_fit) {
  const ScoreLayout layout{.baseline = std::move(baseline),
                           .leads = std::move(leads),
                           .scale = scale,
                           .by_station = by_station,
                           .with_fit = with_fit,
                           .unscaled = std::move(unscaled)};
  return to_columns(unlocked([&] { return score_table(to_evaluation(to_table(rows)), layout); }));
}

ArrayOut<double> rounded(const VectorIn<double>& values, int decimals) {
  const Column format{.decimals = decimals};
  Numbers result(values.size());
  std::ranges::transform(span_of(values), result.begin(), [&](double value) { return as_written(value, format); });
  return to_array(std::move(result));
}

}  // namespace

nb::list to_columns(Table table) {
  nb::list columns;
  for (Column& column : table.columns) {
    nb::dict fields;
    if (auto* numbers = std::get_if<Numbers>(&column.cells)) {
      fields["numbers"] = to_array(std::move(*numbers));
    } else if (const auto* times = std::get_if<Times>(&column.cells)) {
      // no_time is the least int64, which is NumPy's NaT too.
      const auto seconds = [](Time time) { return std::int64_t{time.time_since_epoch().count()}; };
      fields["seconds"] = to_array(std::vector(std::from_range, *times | std::views::transform(seconds)));
    } else {
      const Texts& texts = std::get<Texts>(column.cells);
      std::vector<std::int64_t> codes(texts.size());
      for (std::size_t row = 0; row < codes.size(); ++row) codes[row] = texts.code(row);
      nb::list levels;
      for (const std::string& level : texts.levels()) levels.append(to_str(level));
      fields["codes"] = to_array(std::move(codes));
      fields["levels"] = levels;
    }
    fields["name"] = to_str(column.name);
    fields["decimals"] = column.decimals;
    fields["empty_text"] = column.empty_text;
    fields["unit"] = column.unit;
    fields["meaning"] = column.meaning;
    columns.append(fields);
  }
  return columns;
}

void bind_tables(nb::module_& module) {
  module.def("write_cells", write_cells, "path"_a, "header"_a, "columns"_a);
  module.def("score", score, "rows"_a, "baseline"_a, "leads"_a, "scale"_a, "unscaled"_a, "by_station"_a, "with_fit"_a);
  module.def("rounded", rounded, "values"_a, "decimals"_a);
}

}  // namespace terracast::python
