// One libFuzzer target for each entry point that parses. Any outcome but a result or an InputError is a fault.
#include <cstdint>
#include <map>

#include "scratch.hpp"
#include "terracast/core/grid.hpp"
#include "terracast/core/join.hpp"
#include "terracast/core/resample.hpp"
#include "terracast/core/text.hpp"
#include "terracast/formats/air.hpp"
#include "terracast/formats/angular_momentum.hpp"
#include "terracast/formats/eop.hpp"
#include "terracast/formats/leap_seconds.hpp"
#include "terracast/formats/predictions.hpp"
#include "terracast/formats/soil.hpp"
#include "terracast/formats/velocity.hpp"
#include "terracast/formats/ztd.hpp"
#include "terracast/io/table_reader.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

using Target = std::function<void(std::string_view)>;

void require(bool holds) {
  if (!holds) std::abort();
}

/// What every workflow relies on.
void check(const Table& table) {
  for (const Column& column : table.columns) require(column.size() == table.rows());
  require(table.lines.empty() || table.lines.size() == table.rows());
}

/// A result is in the columns' types, and survives being written and read.
void table(LineReader& lines) {
  using enum ColumnSpec::Kind;
  const Schema schema{{"time", time}, {"x", number, true, {"xp"}, {{"m"}, {"mm", 1e-3}}}, {"station", text, false}};
  const Table first = read_table(lines, schema);
  check(first);
  const std::string path = saved_as("again.csv", "");
  TextOutput output(path);
  write_csv(first, output);
  output.commit();
  try {
    LineReader again(path);
    require(read_table(again, schema).times("time") == first.times("time"));
  } catch (const InputError& error) {
    fmt::print(stderr, "{}\n", error.what());
    std::abort();
  }
  for (const auto& [name, rows] : join_by_station({first}, [](auto column) { return column == "x"; }, {})) {
    std::ignore = on_steps(rows, {{Resampled{"x"}}}, usual_step(rows.times("time")), {});
  }
}

void eop(LineReader& lines) {
  const EopFile file = read_eop_file(lines, {});
  check(file.observed);
  check(file.predicted);
  const std::vector<std::string> formats = eop_output_formats();
  TextOutput output("/dev/null");
  write_eop(file, formats[lines.line_number() % formats.size()], "", output, {});
}

void air(LineReader& lines) {
  std::array files{read_air(lines, {}, {})};
  to_local_time(files, {}, {});
  check(files[0].table);
}

void soil(LineReader& lines) {
  std::array tables{read_soil(lines, std::nullopt, {})};
  check(tables[0]);
  prefer_first_probe(tables, {});
}

template <class T>
void spelling(std::string_view text) {
  try {
    std::ignore = Spelling<T>::show(Spelling<T>::parse(text));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next type gets its turn
  }
}

void options(std::string_view text) {
  spelling<int>(text);
  spelling<Time>(text);
  spelling<Duration>(text);
  spelling<Region>(text);
  spelling<Spacing>(text);
  spelling<ColumnName>(text);
}

Target file(std::string_view name, const std::function<void(LineReader&)>& read) {
  return [=](std::string_view content) {
    LineReader lines(saved_as(name, content));
    read(lines);
  };
}

Target table_file(Table (*read)(LineReader&)) {
  return file("in.txt", [read](LineReader& lines) { check(read(lines)); });
}

const Target& chosen_target() {
  static const std::map<std::string_view, Target> targets{
      {"air", file("in.csv", air)},
      {"angular_momentum", table_file(read_angular_momentum)},
      {"eop", file("in.txt", eop)},
      {"gpt3", file("gpt3_5.grd", [](LineReader& lines) { std::ignore = read_gpt3_grid(lines); })},
      {"leap_seconds", table_file(read_leap_seconds)},
      {"options", options},
      {"points", table_file(read_points)},
      {"predictions", table_file(read_predictions)},
      {"rain", table_file(read_rain_forecast)},
      {"soil", file("N_N_Site_sm_0.050000_0.050000_Probe.stm", soil)},
      {"stations", table_file(read_station_positions)},
      {"table", file("in.csv", table)},
      {"velocity", table_file([](LineReader& lines) { return read_velocities(lines, std::nullopt, {}); })},
      {"vintages", table_file([](LineReader& lines) { return read_vintages(lines).observed; })},
      {"ztd", file("SITEdy_2020.plt", [](LineReader& lines) { read_ztd(lines, {}, check); })},
      {"ztd_points", table_file(read_ztd_points)},
  };
  return targets.at(fuzz_target());
}

}  // namespace
}  // namespace terracast

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    terracast::chosen_target()({reinterpret_cast<const char*>(data), size});
  } catch (const terracast::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
