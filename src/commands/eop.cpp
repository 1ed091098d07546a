#include "reports/eop.hpp"

#include <algorithm>
#include <cmath>

#include "eop_inputs.hpp"
#include "factories.hpp"
#include "terracast/formats/angular_momentum.hpp"
#include "terracast/formats/leap_seconds.hpp"
#include "terracast/formats/predictions.hpp"
#include "terracast/workflows/eop/angular_momentum.hpp"
#include "terracast/workflows/eop/error_analysis.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast {
namespace {

void report_age(Time last_observed, const Context& context) {
  constexpr int freshest_days = 10;  // A weekly file is up to eight days old.
  const auto days = (std::chrono::system_clock::now() - last_observed) / one_day;
  if (days <= freshest_days) return;
  context.notice(
      "the input is stale: its last observation is {} days old; refresh it with: terracast data fetch finals", days);
}

/// Empties the cells of the days that are predicted, so that values dropped as impossible do not hide the predictions.
void cut_to(const eop::Orientation& used, Table& table) {
  const Times time = table.times("time");
  for (const eop::Group group : eop::groups) {
    for (const std::string& name : eop::columns_of(group)) {
      if (!used.has(group) || !table.has(name)) continue;
      const auto kept = std::ranges::upper_bound(time, used[group].view().end()) - time.begin();
      auto& cells = std::get<Numbers>(table.column(name).cells);
      std::fill(cells.begin() + kept, cells.end(), missing);
    }
  }
}

Table with_mjd(Table table) {
  Numbers mjd;
  std::ranges::transform(table.times("time"), std::back_inserter(mjd), to_mjd);
  table.columns.insert(table.columns.begin() + 1, {"mjd", std::move(mjd)});
  return table;
}

class Predict final : public EopCommand {
 protected:
  void describe(OptionSet& options) override {
    EopCommand::describe(options);
    settings_.describe(options);
    describe_fluids(options, fluids_);
    describe_formats(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    if (format() != "csv" && (settings_.methods.size() > 1 || !settings_.at.empty())) {
      throw InputError("the format {} holds the days of one method; leave out --at and further methods", format());
    }
    const Files files = read_files(context);
    const eop::Inputs inputs = prepare(files, settings_.choices, fluids_, context);
    if (!until()) report_age(inputs.observed[eop::Group::pole].view().end(), context);
    const Table forecast = format() == "csv" ? eop::predict(inputs, settings_, context) : Table{};
    make_report([&](const Context& silent) {
      return report::eop_forecast(inputs.observed,
                                  format() == "csv" ? forecast : eop::predict(inputs, settings_, silent), settings_);
    });
    if (format() == "csv") return {forecast};

    EopFile file{eop::checked_rows(files.observed, until(), {}), eop::continuation(inputs, settings_, context), false};
    if (!file.predicted.has("x") || (format() != "finals" && !file.predicted.has("ut1_utc"))) {
      throw InputError("the format {} needs predictions of the pole and of UT1, which only auto and ls-ar make",
                       format());
    }
    if (!file.predicted.has("ut1_utc")) context.notice("the file will have no predictions of UT1");
    cut_to(inputs.observed, file.observed);
    return in_format(std::move(file), inputs.leap_seconds, context);
  }

 private:
  eop::PredictOptions settings_;
  Paths fluids_;
};

class Evaluate final : public EopCommand {
 protected:
  void describe(OptionSet& options) override {
    EopCommand::describe(options);
    settings_.describe(options);
    describe_fluids(options, fluids_);
    options.add("vintages", vintages_, "Archive of Bulletin A issues, to forecast from and against").file();
    options.add("truth", truth_, "Series to score against; by default the input").file();
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const eop::Inputs inputs = prepare(read_files(context), settings_.choices, fluids_, context);
    eop::Orientation truth = inputs.observed;
    if (truth_) {
      const Table table = read({*truth_}, [&](LineReader& lines) { return read_eop(lines, context); });
      truth = eop::observed_orientation(table, inputs.leap_seconds, until(), context);
    }
    std::vector<eop::Vintage> vintages;
    if (vintages_) {
      LineReader lines = open(*vintages_);
      const EopFile archive = read_vintages(lines);
      vintages = eop::split_vintages(archive.observed, archive.predicted, inputs.leap_seconds, context);
      std::erase_if(vintages, [&](const eop::Vintage& v) { return v.cutoff() > until().value_or(Time::max()); });
      if (vintages.empty()) throw InputError("{} has no issue before --until", *vintages_);
    }
    Results results = eop::evaluate(inputs, truth, vintages, settings_, context);
    make_report([&](const Context&) { return report::eop_evaluation(results); });
    return scores_and_rows(std::move(results), eop::decimals);
  }

 private:
  eop::EvaluateOptions settings_;
  Paths fluids_;
  std::optional<std::string> vintages_;
  std::optional<std::string> truth_;
};

class Errors final : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("rows", inputs_, "Files written by eop evaluate -o").file().positional().required();
    describe_fluids(options, fluids_);
    settings_.describe(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    if (fluids_.empty()) throw InputError("--eam is required");
    const Series fluids =
        read_fluids(fluids_, [&](const std::string& path) { return read({path}, read_angular_momentum); }, context);
    const Table table = eop::analyse_errors(to_evaluation(read(inputs_, read_predictions)), fluids, settings_);
    return {table, [table] { return Table(table); }};
  }

 private:
  Paths inputs_;
  Paths fluids_;
  eop::ErrorAnalysisOptions settings_;
};

class Convert final : public EopCommand {
 protected:
  void describe(OptionSet& options) override {
    EopCommand::describe(options);
    options.add("full", full_, "In CSV, keep every column of the input, and its predictions, with a flag of I or P");
    describe_formats(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    Files files = input_paths().empty() ? read_files(context) : Files{};
    std::vector<Table> fluids;
    std::vector<Table> leaps;
    for (const std::string& path : input_paths()) {
      LineReader lines = open(path);
      if (holds_leap_seconds(lines)) {
        leaps.push_back(read_leap_seconds(lines));
      } else if (holds_angular_momentum(lines)) {
        fluids.push_back(read_angular_momentum(lines));
      } else {
        files.add(read_eop_file(lines, context));
      }
    }
    if (fluids.empty() && leaps.empty()) return orientation(files, context);
    if (std::max(fluids.size(), leaps.size()) < input_paths().size() || format() != "csv") {
      throw InputError("angular momentum and leap seconds are each converted on their own, and only to CSV");
    }
    return {with_mjd(rows_until(leaps.empty() ? eop::daily_means(fluids, context) : stacked(leaps), until()))};
  }

 private:
  [[nodiscard]] Result orientation(const Files& files, const Context& context) const {
    EopFile file{eop::checked_rows(files.observed, until(), context)};
    const bool keeps_predictions = format() == "csv" ? full_ : flags_predictions(format());
    for (const EopFile& other : files.predictions) {
      if (!keeps_predictions || &other != &files.predictions.back()) {
        report_left_out(other, context);
        continue;
      }
      file.predicted = in_time_order(rows_until(other.predicted, until()), context);
      file.predicted_by_iers = other.predicted_by_iers;
    }
    context.notice("using {}; the last observation is of {}", file.observed.source(),
                   format_time(file.observed.times("time").back()));
    if (format() != "csv")
      return in_format(std::move(file), format() == "celestrak" ? read_leaps(files, context) : eop::LeapSeconds{},
                       context);
    if (!full_) {
      const auto usual =
          std::to_array<std::string_view>({"time", "x", "y", "ut1_utc", "lod", "dx", "dy", "x_err", "y_err"});
      std::erase_if(file.observed.columns,
                    [&](const Column& column) { return !std::ranges::contains(usual, column.name); });
      return {with_mjd(std::move(file.observed))};
    }
    file.observed.columns.push_back({"flag", Texts(file.observed.rows(), "I")});
    if (file.predicted.rows() == 0) return {with_mjd(std::move(file.observed))};
    file.predicted.columns.push_back({"flag", Texts(file.predicted.rows(), "P")});
    return {with_mjd(stacked({std::move(file.observed), std::move(file.predicted)}))};
  }

  bool full_ = false;
};

}  // namespace

WorkflowInfo eop_commands() {
  return {"eop",
          "Earth orientation: the pole, UT1, LOD, dX and dY",
          {
              {"predict", "Predict Earth orientation, with intervals, in arcsec and s",
               "terracast eop predict --report pole.html\n"
               "terracast eop predict finals2000A.all --eam ESMGFZ_*.asc --format finals -o ours.all\n"
               "terracast eop predict --at 2027-03-01T12:30",
               make_command<Predict>},
              {"evaluate", "Score methods on past cutoffs, in mas and ms; -o writes every prediction",
               "terracast eop evaluate --method auto,pso-ffrls-mar --first 2019-12-31 --count 182 -o rows.csv\n"
               "terracast eop evaluate --method ls-ar --window 4y,10y,20y",
               make_command<Evaluate>},
              {"errors", "Correlate forecast errors with angular momentum",
               "terracast eop errors rows.csv --eam ESMGFZ_*.asc", make_command<Errors>},
              {"convert", "Write the files that we read as a tidy table, or in another format",
               "terracast eop convert eopc04.1962-now -o eop.csv\n"
               "terracast eop convert finals2000A.all --format celestrak -o EOP-All.txt",
               make_command<Convert>},
          }};
}

}  // namespace terracast
