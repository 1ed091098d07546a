// Prints the pole of the next ten days as CSV. Usage: next_pole finals2000A.all
#include <iostream>

#include "terracast/formats/eop.hpp"
#include "terracast/io/table_writer.hpp"
#include "terracast/workflows/eop/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) throw terracast::InputError("give one file of Earth orientation");
  const terracast::Context context{.on_notice = [](const std::string& text) { std::cerr << text << '\n'; }};
  terracast::LineReader lines(argv[1]);
  const terracast::Series pole = terracast::eop::pole_series(terracast::read_eop(lines, context), {}, context);
  const terracast::Table forecast = terracast::eop::predict(pole, {.horizon = 10 * terracast::one_day}, context);

  terracast::TextOutput output("-");
  terracast::write_csv(forecast, output);
  output.commit();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
