#include <array>

#include "factories.hpp"

namespace terracast {

std::span<const WorkflowInfo> workflows() {
  static constexpr std::array all{
      WorkflowInfo{"eop", "Polar motion from IERS series"},
      WorkflowInfo{"velocity", "Crustal velocity and strain rate from GNSS stations"},
      WorkflowInfo{"ztd", "Zenith tropospheric delay"},
      WorkflowInfo{"data", "Model data: the GPT3 grids, IERS series and leap seconds"},
  };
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
      CommandInfo{"velocity", "predict", "Interpolate velocities and strain rates to points or a grid",
                  "terracast velocity predict stations.vel --at points.csv\n"
                  "terracast velocity predict stations.vel -R 74/106/26/40 -I 0.1 --strain -o field.nc",
                  make_velocity_predict},
      CommandInfo{"velocity", "evaluate", "Cross-validate methods, in mm/yr; -o writes every prediction",
                  "terracast velocity evaluate stations.vel --method auto,klsc\n"
                  "terracast velocity evaluate stations.vel --blocks-km 200 -o rows.csv",
                  make_velocity_evaluate},
      CommandInfo{"velocity", "pole", "Fit an Euler pole with its covariance",
                  "terracast velocity pole stable_stations.vel", make_velocity_pole},
      CommandInfo{"velocity", "screen", "List the stations that their neighbours contradict",
                  "terracast velocity screen stations.vel", make_velocity_screen},
      CommandInfo{"velocity", "clusters", "Show how klsc chooses K; -o writes each station's cluster",
                  "terracast velocity clusters stations.vel -o clusters.csv", make_velocity_clusters},
      CommandInfo{"velocity", "convert", "Write velocity files as a tidy table or psvelo, in mm/yr",
                  "terracast velocity convert pbo.vel -o stations.csv\n"
                  "terracast velocity convert itrf.vel --remove-pole -99.88/55.47/0.254 -o eurasia.psvelo",
                  make_velocity_convert},
      CommandInfo{"ztd", "predict", "Predict the delay at points, on a grid or ahead, in mm",
                  "terracast ztd predict --at points.csv --method gpt3\n"
                  "terracast ztd predict *.tro -R 5/15/45/55 -I 0.1 --height dem.nc --orthometric-targets -o ztd.nc\n"
                  "terracast ztd predict delays.csv --horizon 24h",
                  make_ztd_predict},
      CommandInfo{"ztd", "evaluate", "Score methods by station folds or by time, in mm; -o writes every prediction",
                  "terracast ztd evaluate delays.csv --method auto,mgpt3,unb3m --folds 5 --by-station\n"
                  "terracast ztd evaluate delays.csv --train 0.7 --leads 1h,24h",
                  make_ztd_evaluate},
      CommandInfo{"ztd", "water", "Turn observed delays into precipitable water",
                  "terracast ztd water P014dy_2015.plt --stations stations.csv", make_ztd_water},
      CommandInfo{"ztd", "convert", "Write delay files as a tidy table",
                  "terracast ztd convert *.trp --stations stations.csv -o delays.csv", make_ztd_convert},
      CommandInfo{"data", "list", "Show what can be fetched, and what is installed", "terracast data list",
                  make_data_list},
      CommandInfo{"data", "fetch", "Download model data; the only command that uses the network",
                  "terracast data fetch gpt3_5 finals", make_data_fetch},
      CommandInfo{"data", "path", "Print where a file is, or where files are fetched to", "terracast data path gpt3_5",
                  make_data_path},
      CommandInfo{"", "compare", "Test whether methods differ; -o writes the tests by lead",
                  "terracast compare rows.csv --baseline ls-ar -o leads.csv", make_compare},
  };
  return all;
}

std::string_view version() { return TERRACAST_VERSION; }

}  // namespace terracast
