#include "terracast/workflows/series/series.hpp"

#include <algorithm>

#include "factories.hpp"
#include "reports/series.hpp"
#include "terracast/commands/model_command.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

template <class Settings>
class SeriesCommand : public ModelCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, true);
    describe_report(options);
  }

  void describe_input(OptionSet& options, bool required) {
    options.add("input", inputs_, "Tables with a time, the column and optionally a station")
        .file()
        .positional()
        .is_required = required;
    settings_.describe(options);
  }

  [[nodiscard]] const Settings& settings() const { return settings_; }

  [[nodiscard]] std::vector<StationRows> read_stations(const Context& context) const {
    if (inputs_.empty()) return {};
    const std::vector<std::string>& names = settings_.common.columns;
    Schema schema{{"station", ColumnSpec::Kind::text, false, {"site"}},
                  {.name = "time", .kind = ColumnSpec::Kind::time, .takes_periods = true}};
    for (const std::string& name : names) {
      if (std::ranges::contains(schema, name, &ColumnSpec::name))
        throw InputError("--column: {} is already in use", name);
      schema.push_back({name});
    }
    std::vector<Table> tables;
    for (const std::string& path : inputs_) {
      LineReader lines = open(path);
      tables.push_back(read_table(lines, schema));
    }
    return join_by_station(
        std::move(tables), [&](std::string_view name) { return std::ranges::contains(names, name); }, context);
  }

 private:
  std::vector<std::string> inputs_;
  Settings settings_;
};

class Predict final : public SeriesCommand<series::PredictOptions> {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, false);
    describe_model(options);
    describe_report(options);
  }

  void settle_options() override {
    load_model("series", rolling_fit_options, {"horizon", "level", "min", "max", "threshold"});
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const auto fitted = model<RollingModel>();
    const std::vector<StationRows> stations = read_stations(context);
    Table table = series::predict(stations, settings(), context, fitted ? &*fitted : nullptr);
    make_report([&](const Context& silent) {
      return report::series_forecast({stations, settings().common.step}, {}, table, settings().rolling,
                                     settings().threshold, silent);
    });
    return {std::move(table)};
  }
};

class FitModel final : public SeriesCommand<series::PredictOptions> {
 protected:
  void describe(OptionSet& options) override { describe_input(options, true); }
  void settle_options() override { record_settings(); }

  [[nodiscard]] Result compute(const Context& context) const override {
    return saved("series", stored(series::fit(read_stations(context), settings(), context)));
  }
};

class Evaluate final : public SeriesCommand<series::EvaluateOptions> {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    const std::vector<StationRows> stations = read_stations(context);
    RollingResults done = series::evaluate(stations, settings(), context);
    make_report([&](const Context& silent) {
      return report::series_evaluation({stations, settings().common.step}, done, settings().rolling, silent);
    });
    return scores_and_rows(std::move(done.results), done.decimals);
  }
};

struct ConvertOptions {
  series::CommonOptions common;

  void describe(OptionSet& options) { options.add("column", common.columns, "The columns to keep").required(); }
};

class Convert final : public SeriesCommand<ConvertOptions> {
 protected:
  void describe(OptionSet& options) override { describe_input(options, true); }
  [[nodiscard]] Result compute(const Context& context) const override { return {stacked(read_stations(context))}; }
};

class Decompose final : public SeriesCommand<series::DecomposeOptions> {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    Table table = series::decompose(read_stations(context), settings(), context);
    make_report([&](const Context&) { return report::series_decomposition(table, settings().common.columns.front()); });
    return {std::move(table)};
  }
};

}  // namespace

WorkflowInfo series_commands() {
  return {"series",
          "The general methods on any series, such as runoff or displacement",
          {
              {"predict", "Forecast a column, with intervals",
               "terracast series predict river.csv --column flow --horizon 14d --min 0", make_command<Predict>},
              {"evaluate", "Score methods after a training part; -o writes every prediction",
               "terracast series evaluate river.csv --column flow --method auto,tvfemd-fln --leads 1,7 --as-published",
               make_command<Evaluate>},
              {"fit", "Train a method and save it, for predict --model",
               "terracast series fit river.csv --column flow --method lstm -o river.model\n"
               "terracast series predict latest.csv --model river.model",
               make_command<FitModel>},
              {"decompose", "Split a column into TVF-EMD components",
               "terracast series decompose river.csv --column flow --components 5", make_command<Decompose>},
              {"convert", "Join files into a tidy table",
               "terracast series convert rhine.csv moselle.csv --column flow -o rivers.csv", make_command<Convert>},
          }};
}

}  // namespace terracast
