#include "terracast/workflows/soil/soil.hpp"

#include <filesystem>

#include "factories.hpp"
#include "reports/series.hpp"
#include "terracast/commands/model_command.hpp"
#include "terracast/core/soil_columns.hpp"
#include "terracast/formats/soil.hpp"

namespace terracast {
namespace {

class SoilCommand : public ModelCommand {
 protected:
  void describe(OptionSet& options) override { describe_input(options, true); }

  void describe_input(OptionSet& options, bool required) {
    options.add("input", inputs_, "CSV, Campbell TOA5, USCRN or ISMN files, or ISMN folders")
        .file()
        .positional()
        .is_required = required;
    options.add("unit", unit_, "Of moisture whose header states none; by default from its size")
        .one_of({"m3/m3", "percent"});
  }

  void describe_weather(OptionSet& options) {
    options
        .add("weather", weather_, "Forecast of precip or irrigation in mm; with an issued column, an archive of them")
        .file();
  }

  [[nodiscard]] std::vector<StationRows> read_stations(const Context& context) const {
    if (inputs_.empty()) return {};
    const auto in_percent = unit_.transform([](const std::string& unit) { return unit == "percent"; });
    std::vector<Table> tables;
    for (const std::string& input : inputs_) {
      for (const std::string& path : std::filesystem::is_directory(input) ? ismn_files_in(input) : std::vector{input}) {
        LineReader lines = open(path);
        tables.push_back(read_soil(lines, in_percent, context));
      }
    }
    prefer_first_probe(tables, context);
    return join_by_station(std::move(tables), is_moisture, context);
  }

  [[nodiscard]] Table read_weather() const { return weather_ ? read({*weather_}, read_rain_forecast) : Table{}; }

 private:
  std::vector<std::string> inputs_;
  std::optional<std::string> unit_;
  std::optional<std::string> weather_;
};

class Predict final : public SoilCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, false);
    describe_weather(options);
    describe_model(options);
    settings_.describe(options);
    describe_report(options);
  }

  void settle_options() override { load_model("soil", rolling_fit_options, {"horizon", "level"}); }

  [[nodiscard]] Result compute(const Context& context) const override {
    const auto fitted = model<RollingModel>();
    const std::vector<StationRows> stations = read_stations(context);
    const Table weather = read_weather();
    Table table = soil::predict(stations, weather, settings_, context, fitted ? &*fitted : nullptr);
    make_report([&](const Context& silent) {
      return report::series_forecast({stations, settings_.common.step, true}, weather, table, settings_.rolling,
                                     settings_.threshold, silent);
    });
    return {std::move(table)};
  }

 private:
  soil::PredictOptions settings_;
};

class FitModel final : public SoilCommand {
 protected:
  void describe(OptionSet& options) override {
    SoilCommand::describe(options);
    settings_.describe_fit(options);
  }

  void settle_options() override { record_settings(); }

  [[nodiscard]] Result compute(const Context& context) const override {
    return saved("soil", stored(soil::fit(read_stations(context), settings_, context)));
  }

 private:
  soil::PredictOptions settings_;
};

class Evaluate final : public SoilCommand {
 protected:
  void describe(OptionSet& options) override {
    SoilCommand::describe(options);
    describe_weather(options);
    settings_.describe(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const std::vector<StationRows> stations = read_stations(context);
    RollingResults done = soil::evaluate(stations, read_weather(), settings_, context);
    make_report([&](const Context& silent) {
      return report::series_evaluation({stations, settings_.common.step, true}, done, settings_.rolling, silent);
    });
    return scores_and_rows(std::move(done.results), soil::decimals);
  }

 private:
  soil::EvaluateOptions settings_;
};

class Screen final : public SoilCommand {
 protected:
  void describe(OptionSet& options) override {
    SoilCommand::describe(options);
    options.add("step", settings_.step,
                "Time between the readings that are checked; by default 6h, or their own if longer");
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    return {soil::screen(read_stations(context), settings_, context)};
  }

 private:
  soil::CommonOptions settings_;
};

class Convert final : public SoilCommand {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    Table table = stacked(read_stations(context));
    std::ranges::stable_sort(table.columns, {}, [](const Column& column) {
      if (column.name == "station" || column.name == "time") return -1.0;
      return moisture_depth(column.name).value_or(column.name == "precip" ? 1e9 : 2e9);
    });
    return {std::move(table)};
  }
};

}  // namespace

WorkflowInfo soil_commands() {
  return {"soil",
          "Soil moisture by depth",
          {
              {"predict", "Forecast each depth in m3/m3, and the root zone's storage in mm",
               "terracast soil predict probe.csv --horizon 7d --weather rain.csv --threshold 0.15\n"
               "terracast soil predict logger.dat --columns sm_10cm=VWC_1_Avg,sm_30cm=VWC_2_Avg",
               make_command<Predict>},
              {"evaluate", "Score methods after a training part, in vol %; -o writes every prediction",
               "terracast soil evaluate probe.csv --step 6h --train 0.7 --leads 6h,1d,3d,7d --known-weather\n"
               "terracast soil evaluate probe.csv --leads 6h --optimizer bslo,ao,ivya,ego,pso --as-published",
               make_command<Evaluate>},
              {"fit", "Train a method and save it, for predict --model",
               "terracast soil fit probe.csv --method tvfemd-fln -o probe.model\n"
               "terracast soil predict latest.csv --model probe.model",
               make_command<FitModel>},
              {"screen", "List frozen soil, stuck probes and spikes", "terracast soil screen probe.csv",
               make_command<Screen>},
              {"convert", "Write soil-moisture files as a tidy table",
               "terracast soil convert ismn/SCAN/Abrams -o abrams.csv", make_command<Convert>},
          }};
}

}  // namespace terracast
