#include "terracast/formats/predictions.hpp"

#include "terracast/io/table_reader.hpp"

namespace terracast {

Table read_predictions(LineReader& lines) {
  using enum ColumnSpec::Kind;
  return read_table(lines, {{"method", text},
                            {"variable", text},
                            {"station", text, false},
                            {"cutoff", time, false},
                            {"time", time, false},
                            {"lead", number, false},
                            {"observed", number},
                            {"value", number},
                            {"lo", number, false},
                            {"hi", number, false},
                            {"row", number, false}});
}

}  // namespace terracast
