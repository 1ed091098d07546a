#include "terracast/workflows/velocity/velocity.hpp"

#include "factories.hpp"
#include "reports/velocity.hpp"
#include "terracast/commands/model_command.hpp"
#include "terracast/formats/velocity.hpp"
#include "terracast/workflows/velocity/clusters.hpp"
#include "terracast/workflows/velocity/euler.hpp"

namespace terracast {
namespace {

class VelocityCommand : public ModelCommand {
 protected:
  void describe(OptionSet& options) override { describe_input(options, true); }

  void describe_input(OptionSet& options, bool required) {
    options.add("input", inputs_, "Tidy CSV, psvelo, GLOBK, QOCA, PBO, MIDAS or StrainTool files")
        .file()
        .positional()
        .is_required = required;
    options.add("unit", unit_, "Unit of a file that states none").one_of({"mm/yr", "cm/yr", "m/yr"});
    options.add("remove_pole", frame_change_,
                "Subtract this rotation (degrees per million years), or with 'fit' the network's own");
  }

  [[nodiscard]] bool has_input() const { return !inputs_.empty(); }

  [[nodiscard]] Table read_stations(const Context& context) const {
    Table stations = read(inputs_, [&](LineReader& lines) { return read_velocities(lines, unit_, context); });
    if (frame_change_) velocity::change_frame(stations, *frame_change_, context);
    return stations;
  }

 private:
  std::vector<std::string> inputs_;
  std::optional<std::string> unit_;
  std::optional<velocity::FrameChange> frame_change_;
};

class Predict final : public VelocityCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, false);
    describe_model(options);
    options.add("at", points_, "Points with lon and lat; by default the stations themselves").file();
    grid_.describe(options);
    settings_.describe(options);
    describe_format(options, {"csv", "psvelo", "netcdf"});
    describe_report(options);
  }

  void settle_options() override { load_model("velocity", {"method", "clusters", "assign", "seed", "remove_pole"}); }

  [[nodiscard]] Result compute(const Context& context) const override {
    const bool on_grid = grid_.region || grid_.spacing;
    if (on_grid && points_) throw InputError("give either --at, or -R and -I");
    if (!on_grid && (grid_.filter || grid_.mask_km || format() == "netcdf")) {
      throw InputError("--filter, --mask-km and NetCDF need a grid; add -R and -I");
    }
    if (settings_.strain && format() == "psvelo") throw InputError("psvelo cannot hold --strain; write CSV or NetCDF");
    const auto fitted = model<velocity::SavedModel>();
    if (fitted && has_input()) throw InputError("--model holds its own stations; leave out INPUT, or fit again");
    const Table stations = fitted ? fitted->stations : read_stations(context);
    velocity::PredictOptions settings = settings_;
    if (fitted) settings.learnt = fitted->learnt;
    velocity::Predictor predictor(stations, settings, context);
    if (on_grid) {
      Gridded field = predictor.on_grid(grid_, settings, context);
      make_report([&](const Context& silent) { return report::velocity_on_grid(predictor, field, settings, silent); });
      return {std::move(field)};
    }
    Table table = predictor.at(points_ ? read({*points_}, read_points) : stations, settings, context);
    make_report([&](const Context& silent) { return report::velocity_at_points(predictor, table, settings, silent); });
    return {std::move(table)};
  }

 private:
  std::optional<std::string> points_;
  velocity::GridOptions grid_;
  velocity::PredictOptions settings_;
};

class FitModel final : public VelocityCommand {
 protected:
  void describe(OptionSet& options) override {
    VelocityCommand::describe(options);
    settings_.describe_fit(options);
  }

  void settle_options() override { record_settings(); }

  [[nodiscard]] Result compute(const Context& context) const override {
    return saved("velocity", stored(velocity::fit(read_stations(context), settings_, context)));
  }

 private:
  velocity::PredictOptions settings_;
};

class Evaluate final : public VelocityCommand {
 protected:
  void describe(OptionSet& options) override {
    VelocityCommand::describe(options);
    settings_.describe(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const Table stations = read_stations(context);
    Results results = velocity::evaluate(stations, settings_, context);
    make_report(
        [&](const Context& silent) { return report::velocity_evaluation(stations, results, settings_, silent); });
    return scores_and_rows(std::move(results), velocity::decimals);
  }

 private:
  velocity::EvaluateOptions settings_;
};

class Pole final : public VelocityCommand {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    return {to_table(velocity::fit_pole(velocity::horizontal_network(read_stations(context), context).stations))};
  }
};

class Screen final : public VelocityCommand {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    return {velocity::screen(read_stations(context), context)};
  }
};

class Clusters final : public VelocityCommand {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    const velocity::Network network =
        velocity::in_fitting_order(velocity::horizontal_network(read_stations(context), context));
    const velocity::StationClusters clusters(network, std::nullopt, context);
    return {clusters.index_table(), [rows = clusters.station_table(network)] { return rows; }};
  }
};

class Convert final : public VelocityCommand {
 protected:
  void describe(OptionSet& options) override {
    VelocityCommand::describe(options);
    describe_format(options, {"csv", "psvelo"});
  }

  [[nodiscard]] Result compute(const Context& context) const override { return {read_stations(context)}; }
};

}  // namespace

WorkflowInfo velocity_commands() {
  return {"velocity",
          "Crustal velocity and strain rate from GNSS stations",
          {
              {"predict", "Interpolate velocities and strain rates to points or a grid",
               "terracast velocity predict stations.vel --at points.csv\n"
               "terracast velocity predict stations.vel -R 74/106/26/40 -I 0.1 --strain -o field.nc",
               make_command<Predict>},
              {"evaluate", "Cross-validate methods, in mm/yr; -o writes every prediction",
               "terracast velocity evaluate stations.vel --method auto,klsc\n"
               "terracast velocity evaluate stations.vel --blocks-km 200 -o rows.csv",
               make_command<Evaluate>},
              {"fit", "Fit a field and save it, for predict --model",
               "terracast velocity fit stations.vel -o field.model\n"
               "terracast velocity predict --model field.model --at points.csv",
               make_command<FitModel>},
              {"pole", "Fit an Euler pole with its covariance", "terracast velocity pole stable_stations.vel",
               make_command<Pole>},
              {"screen", "List the stations that their neighbours contradict", "terracast velocity screen stations.vel",
               make_command<Screen>},
              {"clusters", "Show how klsc chooses K; -o writes each station's cluster",
               "terracast velocity clusters stations.vel -o clusters.csv", make_command<Clusters>},
              {"convert", "Write velocity files as a tidy table or psvelo, in mm/yr",
               "terracast velocity convert pbo.vel -o stations.csv\n"
               "terracast velocity convert itrf.vel --remove-pole -99.88/55.47/0.254 -o eurasia.psvelo",
               make_command<Convert>},
          }};
}

}  // namespace terracast
