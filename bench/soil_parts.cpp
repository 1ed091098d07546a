// Usage: soil_parts tvfemd|fln FILE. Prints the CPU seconds of one decomposition of the column x into three components,
// or of one 30 x 300 IVYA search for a network on its last 8 values.
#include <ctime>
#include <exception>

#include "terracast/io/table_reader.hpp"
#include "terracast/learn/fast_network.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/signal/tvfemd.hpp"

int main(int argc, char** argv) try {
  using namespace terracast;
  if (argc != 3) return 2;
  LineReader lines(argv[2]);
  const Numbers x = read_table(lines, {{"i"}, {"x"}}).numbers("x");
  constexpr std::size_t lags = 8;
  const std::clock_t began = std::clock();
  if (std::string_view(argv[1]) == "tvfemd") {
    std::ignore = tvfemd(x, {.most_components = 3});
  } else {
    const Matrix windows(MatrixView(x.data(), x.size() - lags, lags, 1));
    std::ignore = search_hidden_layer(windows, std::span(x).subspan(lags), 0, Ivya(), {.iterations = 300});
  }
  fmt::print("{}\n", static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
