#include "line_fields.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/geo/sphere.hpp"

namespace terracast {

Matrix read_gpt3_grid(LineReader& lines) {
  constexpr std::size_t whole = 64;
  constexpr std::size_t cut = 34;  // Fields 1-24 and 35-44.
  Matrix grid;
  std::size_t columns = 0;
  std::size_t cell = 0;
  while (const auto line = lines.next()) {
    const LineFields fields(*line, lines);
    if (fields.size() == 0 || line->starts_with('%')) continue;
    if (fields.size() != whole && fields.size() != cut) {
      throw lines.error("{} where a GPT3 grid has {}", count_of(fields.size(), "field"), whole);
    }
    if (cell == 0) {
      columns = fields.number(0) == 89.5 ? 360 : 72;
      grid = Matrix(whole, columns * columns / 2, missing);
    }
    const double spacing = 360.0 / static_cast<double>(columns);
    const std::size_t row = cell / columns;
    if (cell == grid.cols() || fields.number(0) != 90 - spacing * (static_cast<double>(row) + 0.5) ||
        wrap_longitude(fields.number(1)) != wrap_longitude(spacing * (static_cast<double>(cell % columns) + 0.5))) {
      throw lines.error("this is not the next cell of a 1 or 5 degree GPT3 grid");
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
      grid(fields.size() == cut && i >= 24 ? i + 10 : i, cell) = fields.number(i);
    }
    ++cell;
  }
  if (cell == 0 || cell < grid.cols()) {
    throw InputError("{}: the GPT3 grid is truncated after {}", lines.name(), count_of(cell, "cell"));
  }
  return grid;
}

}  // namespace terracast
