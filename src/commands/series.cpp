#include "terracast/workflows/series/series.hpp"

#include <algorithm>

#include "factories.hpp"
#include "terracast/io/table_reader.hpp"

namespace terracast {
namespace {

template <class Settings>
class SeriesCommand : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("input", inputs_, "Tables with a time, the column and optionally a station")
        .file()
        .positional()
        .required();
    settings_.describe(options);
  }

  [[nodiscard]] const Settings& settings() const { return settings_; }

  [[nodiscard]] std::vector<StationRows> read_stations(const Context& context) const {
    const std::vector<std::string>& names = settings_.common.columns;
    Schema schema{{"station", ColumnSpec::Kind::text, false, {"site"}}, {"time", ColumnSpec::Kind::time}};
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
  [[nodiscard]] Result compute(const Context& context) const override {
    return {series::predict(read_stations(context), settings(), context)};
  }
};

class Evaluate final : public SeriesCommand<series::EvaluateOptions> {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    const std::vector<StationRows> stations = read_stations(context);
    return scores_and_rows(series::evaluate(stations, settings(), context).results,
                           series::decimals_for(stations, settings().common.columns));
  }
};

class Decompose final : public SeriesCommand<series::DecomposeOptions> {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    return {series::decompose(read_stations(context), settings(), context)};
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
              {"decompose", "Split a column into TVF-EMD components",
               "terracast series decompose river.csv --column flow --components 5", make_command<Decompose>},
          }};
}

}  // namespace terracast
