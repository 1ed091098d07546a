// Usage: read_table FILE [COPY]. Prints the CPU seconds that reading a table of delays takes, or writing it to COPY.
#include <ctime>
#include <exception>

#include "terracast/io/table_reader.hpp"
#include "terracast/io/table_writer.hpp"

int main(int argc, char** argv) try {
  using namespace terracast;
  using enum ColumnSpec::Kind;
  if (argc < 2) return 2;
  std::clock_t began = std::clock();
  LineReader lines(argv[1]);
  const Table table = read_table(lines, {{"station", text}, {"time", time}, {"lat"}, {"lon"}, {"height"}, {"ztd"}});
  if (argc > 2) {
    began = std::clock();
    TextOutput output(argv[2]);
    write_csv(table, output);
    output.commit();
  }
  fmt::print("{} rows in {}\n", table.rows(), static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
