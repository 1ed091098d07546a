#include "terracast/workflows/velocity/velocity.hpp"

#include "factories.hpp"
#include "terracast/formats/velocity.hpp"
#include "terracast/workflows/velocity/clusters.hpp"
#include "terracast/workflows/velocity/euler.hpp"

namespace terracast {
namespace {

class VelocityCommand : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("input", inputs_, "Tidy CSV, psvelo, GLOBK, QOCA, PBO, MIDAS or StrainTool files")
        .file()
        .positional()
        .required();
    options.add("unit", unit_, "Unit of a file that states none").one_of({"mm/yr", "cm/yr", "m/yr"});
    options.add("remove_pole", frame_change_,
                "Subtract this rotation (degrees per million years), or with 'fit' the network's own");
  }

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
    VelocityCommand::describe(options);
    options.add("at", points_, "Points with lon and lat; by default the stations themselves").file();
    grid_.describe(options);
    settings_.describe(options);
    describe_format(options, {"csv", "psvelo", "netcdf"});
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const bool on_grid = grid_.region || grid_.spacing;
    if (on_grid && points_) throw InputError("give either --at, or -R and -I");
    if (!on_grid && (grid_.filter || grid_.mask_km || format() == "netcdf")) {
      throw InputError("--filter, --mask-km and NetCDF need a grid; add -R and -I");
    }
    if (settings_.strain && format() == "psvelo") throw InputError("psvelo cannot hold --strain; write CSV or NetCDF");
    const Table stations = read_stations(context);
    if (on_grid) return {velocity::predict_grid(stations, grid_, settings_, context)};
    return {velocity::predict_at(stations, points_ ? read({*points_}, read_points) : stations, settings_, context)};
  }

 private:
  std::optional<std::string> points_;
  velocity::GridOptions grid_;
  velocity::PredictOptions settings_;
};

class Evaluate final : public VelocityCommand {
 protected:
  void describe(OptionSet& options) override {
    VelocityCommand::describe(options);
    settings_.describe(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    return scores_and_rows(velocity::evaluate(read_stations(context), settings_, context), velocity::decimals);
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

std::unique_ptr<Command> make_velocity_predict() { return std::make_unique<Predict>(); }
std::unique_ptr<Command> make_velocity_evaluate() { return std::make_unique<Evaluate>(); }
std::unique_ptr<Command> make_velocity_pole() { return std::make_unique<Pole>(); }
std::unique_ptr<Command> make_velocity_screen() { return std::make_unique<Screen>(); }
std::unique_ptr<Command> make_velocity_clusters() { return std::make_unique<Clusters>(); }
std::unique_ptr<Command> make_velocity_convert() { return std::make_unique<Convert>(); }

}  // namespace terracast
