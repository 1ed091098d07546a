#include <algorithm>
#include <cmath>

#include "terracast/formats/velocity.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {

void write_psvelo(const Table& table, TextOutput& output) {
  std::vector<Numbers> columns;
  for (const char* name : {"lon", "lat", "ve", "vn", "se", "sn", "corr"}) {
    columns.push_back(table.numbers_or_missing(name));
    if (!table.has(name)) continue;
    const Column& column = *std::ranges::find(table.columns, name, &Column::name);
    for (double& value : columns.back()) value = as_written(value, column);
  }
  const Texts names = table.has("station") ? table.texts("station") : Texts(table.rows(), "");
  output.write("# lon lat ve vn se sn corr station\n");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::isnan(columns[0][row] + columns[1][row] + columns[2][row] + columns[3][row])) continue;
    std::string line;
    for (const Numbers& column : columns) line += fmt::format("{} ", std::isnan(column[row]) ? 0 : column[row]);
    std::string name = names[row];
    std::ranges::replace_if(name, [](unsigned char c) { return c <= ' ' || c == ',' || c == ';'; }, '_');
    if (name.empty()) line.pop_back();
    output.write(line + name + '\n');
  }
}

}  // namespace terracast
