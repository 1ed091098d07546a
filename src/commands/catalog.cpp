#include <array>

#include "factories.hpp"

namespace terracast {

std::span<const WorkflowInfo> workflows() {
  static constexpr std::array all{WorkflowInfo{"eop", "Polar motion from IERS series"}};
  return all;
}

std::span<const CommandInfo> commands() {
  static constexpr std::array all{
      CommandInfo{"eop", "predict", "Predict the pole, with intervals, in arcsec",
                  "terracast eop predict\n"
                  "terracast eop predict finals2000A.all --horizon 90d -o pole.csv",
                  make_eop_predict},
      CommandInfo{"eop", "evaluate", "Score methods on past cutoffs, in mas; -o writes every prediction",
                  "terracast eop evaluate --method auto,pso-ffrls-mar --first 2019-12-31 --count 182 -o rows.csv\n"
                  "terracast eop evaluate --method ls-ar --window 4y,10y,20y",
                  make_eop_evaluate},
      CommandInfo{"eop", "convert", "Write the observations in IERS files as a tidy table",
                  "terracast eop convert eopc04.1962-now -o eop.csv", make_eop_convert},
      CommandInfo{"", "compare", "Test whether methods differ; -o writes the tests by lead",
                  "terracast compare rows.csv --baseline ls-ar -o leads.csv", make_compare},
  };
  return all;
}

std::string_view version() { return TERRACAST_VERSION; }

}  // namespace terracast
