#include "terracast/workflows/eop/eop.hpp"

#include <algorithm>
#include <array>

#include "factories.hpp"
#include "terracast/data/locate.hpp"
#include "terracast/formats/eop.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast {
namespace {

constexpr std::array<std::string_view, 3> iers_series{"finals2000A.all", "eopc04.1962-now", "eopc04_20.1962-now"};

class EopCommand : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("input", inputs_, "C04, finals2000A or tidy CSV; by default the newest installed IERS series")
        .file()
        .positional();
    options.add("until", until_, "Ignore later observations");
  }

  [[nodiscard]] Table read_series(const std::vector<std::string>& paths, const Context& context) const {
    return read(paths, [&](LineReader& lines) { return read_eop(lines, context); });
  }

  [[nodiscard]] Table read_input(const Context& context) const {
    return inputs_.empty() ? read_newest_series(context) : read_series(inputs_, context);
  }

  [[nodiscard]] Series read_pole(const Context& context) const {
    const Table table = read_input(context);
    Series pole = eop::pole_series(table, until_, context);
    context.notice("using {}; the last observation is of {}", table.source(), format_time(pole.view().end()));
    return pole;
  }

  [[nodiscard]] std::optional<Time> until() const { return until_; }

 private:
  [[nodiscard]] Table read_newest_series(const Context& context) const {
    Table newest;
    Time latest = no_time;
    std::vector<std::string> its_notices;
    for (const std::string& path : find_data(iers_series)) {
      std::vector<std::string> notices;
      Table table = read_series({path}, {.on_notice = [&](const std::string& text) { notices.push_back(text); }});
      const Time last = std::ranges::max(table.times("time"));
      if (last <= latest) continue;
      latest = last;
      newest = std::move(table);
      its_notices = std::move(notices);
    }
    if (latest == no_time) {
      throw InputError("no IERS series is installed; give an input file, or get one with: terracast data fetch finals");
    }
    for (const std::string& text : its_notices) context.notice("{}", text);
    return newest;
  }

  std::vector<std::string> inputs_;
  std::optional<Time> until_;
};

class Predict final : public EopCommand {
 protected:
  void describe(OptionSet& options) override {
    EopCommand::describe(options);
    settings_.describe(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    return {eop::predict(read_pole(context), settings_, context)};
  }

 private:
  eop::PredictOptions settings_;
};

class Evaluate final : public EopCommand {
 protected:
  void describe(OptionSet& options) override {
    EopCommand::describe(options);
    settings_.describe(options);
    options.add("vintages", vintages_, "Archive of Bulletin A issues, to forecast from and against").file();
    options.add("truth", truth_, "Series to score against; by default the input").file();
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const Series pole = read_pole(context);
    const Series truth = truth_ ? eop::pole_series(read_series({*truth_}, context), until(), context) : pole;
    std::vector<eop::Vintage> vintages;
    if (vintages_) {
      vintages = eop::split_vintages(read({*vintages_}, read_vintages), context);
      std::erase_if(vintages,
                    [&](const eop::Vintage& v) { return v.observed.view().end() > until().value_or(Time::max()); });
      if (vintages.empty()) throw InputError("{} has no issue before --until", *vintages_);
    }
    return scores_and_rows(eop::evaluate(pole, truth, vintages, settings_, context), eop::decimals);
  }

 private:
  eop::EvaluateOptions settings_;
  std::optional<std::string> vintages_;
  std::optional<std::string> truth_;
};

class Convert final : public EopCommand {
 protected:
  [[nodiscard]] Result compute(const Context& context) const override {
    Table table = eop::checked_rows(read_input(context), until(), context);
    Numbers mjd;
    std::ranges::transform(table.times("time"), std::back_inserter(mjd), to_mjd);
    table.columns.insert(table.columns.begin() + 1, {"mjd", std::move(mjd)});
    context.notice("using {}; the last observation is of {}", table.source(), format_time(table.times("time").back()));
    return {std::move(table)};
  }
};

}  // namespace

WorkflowInfo eop_commands() {
  return {"eop",
          "Polar motion from IERS series",
          {
              {"predict", "Predict the pole, with intervals, in arcsec",
               "terracast eop predict\n"
               "terracast eop predict finals2000A.all --horizon 90d -o pole.csv",
               make_command<Predict>},
              {"evaluate", "Score methods on past cutoffs, in mas; -o writes every prediction",
               "terracast eop evaluate --method auto,pso-ffrls-mar --first 2019-12-31 --count 182 -o rows.csv\n"
               "terracast eop evaluate --method ls-ar --window 4y,10y,20y",
               make_command<Evaluate>},
              {"convert", "Write the observations in IERS files as a tidy table",
               "terracast eop convert eopc04.1962-now -o eop.csv", make_command<Convert>},
          }};
}

}  // namespace terracast
