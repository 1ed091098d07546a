#include "terracast/workflows/ztd/ztd.hpp"

#include <array>

#include "factories.hpp"
#include "reports/ztd.hpp"
#include "terracast/commands/model_command.hpp"
#include "terracast/data/datasets.hpp"
#include "terracast/data/locate.hpp"
#include "terracast/formats/netcdf.hpp"
#include "terracast/formats/ztd.hpp"

namespace terracast {
namespace {

class ZtdCommand : public ModelCommand {
 protected:
  void describe_input(OptionSet& options, bool required) {
    options.add("input", inputs_, "Tidy CSV, SINEX_TRO, Bernese TRP, COST-716, SuomiNet or RAiDER files")
        .file()
        .positional()
        .is_required = required;
    options.add("stations", stations_, "Positions, as station,lat,lon,height or station,x,y,z").file();
    options.add("until", until_, "Ignore later observations");
  }

  void describe_climatology(OptionSet& options) {
    options.add("orthometric", orthometric_, "All heights are above sea level, not above the ellipsoid");
    options.add("gpt3_grid", grid_, "The GPT3 grid; by default the finest installed").file();
    options.add("static", static_, "Leave out GPT3's seasonal terms");
  }

  [[nodiscard]] bool orthometric() const { return orthometric_; }

  [[nodiscard]] Table read_table(const Context& context) const {
    std::vector<Table> pieces;
    read_pieces(context, [&](const Table& piece) { pieces.push_back(rows_until(piece, until_)); });
    return stacked(std::move(pieces));
  }

  /// Turns a fraction in `train` into a time. With `whole_input` it counts the rows after --until too, so that predict
  /// fits what evaluate fits on the same file.
  [[nodiscard]] std::vector<ztd::Record> read_records(std::optional<TrainingSpan>& train, bool whole_input,
                                                      const Context& context) const {
    if (inputs_.empty()) return {};
    ztd::RecordBuilder builder(orthometric_, until_);
    read_pieces(context, [&](const Table& piece) { builder.add(piece); });
    const Time last_of_input = builder.last_time();
    std::vector<ztd::Record> records = std::move(builder).finish(context);
    const auto [first, last] = ztd::time_span(records);
    if (train) train = {train->end(first, whole_input ? last_of_input : last)};
    context.notice("{} from {} to {}", count_of(records.size(), "station"), format_timestamp(first),
                   format_timestamp(last));
    return records;
  }

  [[nodiscard]] ztd::Gpt3Source gpt3(const Context& context) const {
    return [this, &context, loaded = std::make_shared<std::shared_ptr<const ztd::Gpt3>>()](bool required) {
      if (*loaded) return *loaded;
      std::vector<std::string> paths = grid_ ? std::vector{*grid_} : find_data({{"gpt3_1.grd"}});
      if (paths.empty()) {
        paths = required ? std::vector{installed_path(named(datasets(), "gpt3_5"))} : find_data({{"gpt3_5.grd"}});
      }
      if (paths.empty()) return *loaded;
      LineReader lines = open(paths.front(), {});
      *loaded = std::make_shared<ztd::Gpt3>(read_gpt3_grid(lines), !static_);
      context.notice("using the {} degree GPT3 grid {}", (*loaded)->spacing(), paths.front());
      return *loaded;
    };
  }

 private:
  void read_pieces(const Context& context, const std::function<void(Table)>& use) const {
    const Table positions = stations_ ? read({*stations_}, read_station_positions) : Table{};
    for (const std::string& path : inputs_) {
      LineReader lines = open(path);
      read_ztd(lines, context, [&](Table piece) {
        if (stations_) apply_positions(piece, positions);
        use(std::move(piece));
      });
    }
  }

  std::vector<std::string> inputs_;
  std::optional<std::string> stations_;
  std::optional<Time> until_;
  std::optional<std::string> grid_;
  bool orthometric_ = false;
  bool static_ = false;
};

class Predict final : public ZtdCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, false);
    describe_model(options);
    options.add("at", points_, "Points with lat, lon, height and time; optionally pressure, temp and elevation").file();
    options.add("time", time_, "For a grid, or points without one; by default the last observation's");
    options.add("region", region_, "The grid's edges").abbreviated('R');
    options.add("spacing", spacing_, "The grid's spacing in degrees, or with m or s in minutes or seconds")
        .abbreviated('I');
    options.add("height", height_, "The grid's height: a number in m, or a NetCDF terrain file").file().placeholder =
        "X|FILE";
    options.add("orthometric_targets", orthometric_targets_,
                "The heights of the points or grid alone are above sea level");
    options.add("horizon", horizon_, "Forecast each station's own delay this far, up to 24h");
    settings_.describe(options);
    describe_climatology(options);
    describe_format(options, {"csv", "netcdf"});
    describe_report(options);
  }

  void settle_options() override {
    load_model("ztd", {"method", "base", "static", "optimizer", "train"}, {"step", "level", "orthometric"}, false);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const bool on_grid = region_ || spacing_ || height_ || format() == "netcdf";
    if (std::ranges::count(std::array{on_grid, points_.has_value(), horizon_.has_value()}, true) != 1) {
      throw InputError("give one of --at POINTS, a grid (-R, -I and --height) or --horizon");
    }
    if (on_grid && !(region_ && spacing_ && height_)) {
      throw InputError("a grid needs -R, -I and --height, in m or as a terrain file");
    }
    ztd::PredictOptions settings = settings_;
    std::vector<ztd::Record> records = read_records(settings.common.train, true, context);
    if (auto fitted = model<ztd::SavedModel>()) use_model(std::move(*fitted), records, settings, context);
    if (horizon_) {
      Table table = ztd::predict_ahead(records, *horizon_, gpt3(context), settings, context);
      make_report([&](const Context&) { return report::ztd_ahead(records, table, settings); });
      return {std::move(table)};
    }
    const std::vector<Site> network = report::sites_of(records);
    const bool above_sea = orthometric() || orthometric_targets_;
    if (points_) {
      Table points = read({*points_}, read_ztd_points);
      if (points.has("time") && time_) throw InputError("--time: the points have times of their own");
      if (!points.has("time")) points.columns.push_back({"time", Times(points.rows(), time_for(records))});
      Table table = ztd::predict_at(std::move(records), points, above_sea, gpt3(context), settings, context);
      make_report([&](const Context&) { return report::ztd_at_points(network, table, settings); });
      return {std::move(table)};
    }
    const Grid grid = make_grid(region_.value_or(Region{}), spacing_.value_or(Spacing{}), context);
    const Time time = time_for(records);
    Gridded field = ztd::predict_grid(std::move(records), grid, heights(grid, height_.value_or(""), context), above_sea,
                                      time, gpt3(context), settings, context);
    make_report([&](const Context&) { return report::ztd_on_grid(network, field, settings); });
    return {std::move(field)};
  }

 private:
  /// New observations replace the model's own, if its method can take them.
  void use_model(ztd::SavedModel fitted, std::vector<ztd::Record>& records, ztd::PredictOptions& settings,
                 const Context& context) const {
    if (horizon_) throw InputError("--model is for points and grids; a forecast ahead is quick to train");
    const bool takes_them = named(ztd::methods(), settings.method).takes_new_epochs;
    if (!records.empty() && !takes_them)
      context.notice("a saved {} knows only its training period, so the input is not used", settings.method);
    if (records.empty() || !takes_them) records = std::move(fitted.records);
    settings.common.train.reset();
    settings.learnt = std::move(fitted.learnt);
  }

  [[nodiscard]] Time time_for(const std::vector<ztd::Record>& records) const {
    if (time_) return *time_;
    if (records.empty()) throw InputError("say when with --time");
    return ztd::time_span(records).second;
  }

  [[nodiscard]] std::vector<double> heights(const Grid& grid, const std::string& given, const Context& context) const {
    const auto level = parse_number(given);
    if (!level) {
      protect(given);
      return read_terrain(given, grid, context);
    }
    if (*level < -500 || *level > 9000) throw InputError("--height: {} is not from -500 to 9000 m", *level);
    std::vector everywhere(grid.size(), *level);
    return everywhere;
  }

  std::optional<std::string> points_;
  std::optional<Time> time_;
  std::optional<Region> region_;
  std::optional<Spacing> spacing_;
  std::optional<std::string> height_;
  std::optional<Duration> horizon_;
  bool orthometric_targets_ = false;
  ztd::PredictOptions settings_;
};

class FitModel final : public ZtdCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, true);
    settings_.describe(options);
    describe_climatology(options);
  }

  void settle_options() override { record_settings(); }

  [[nodiscard]] Result compute(const Context& context) const override {
    ztd::PredictOptions settings = settings_;
    std::vector<ztd::Record> records = read_records(settings.common.train, true, context);
    return saved("ztd", stored(ztd::fit(std::move(records), gpt3(context), settings, context)));
  }

 private:
  ztd::PredictOptions settings_;
};

class Evaluate final : public ZtdCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, true);
    settings_.describe(options);
    describe_climatology(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    ztd::EvaluateOptions settings = settings_;
    settings.keep_predictions = has_output() || wants_report();
    std::vector<ztd::Record> records = read_records(settings.common.train, false, context);
    const std::vector<Site> network = report::sites_of(records);
    Results results = ztd::evaluate(std::move(records), gpt3(context), settings, context);
    make_report([&](const Context&) { return report::ztd_evaluation(network, results, settings); });
    return scores_and_rows(std::move(results), ztd::decimals);
  }

 private:
  ztd::EvaluateOptions settings_;
};

class Water final : public ZtdCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options, true);
    options.add("base", base_, "The climatology for rows without pressure or temp").one_of({"gpt3", "unb3m"});
    describe_climatology(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    return {ztd::precipitable_water(read_table(context), orthometric(), gpt3(context), base_)};
  }

 private:
  std::string base_ = "gpt3";
};

class Convert final : public ZtdCommand {
 protected:
  void describe(OptionSet& options) override { describe_input(options, true); }
  [[nodiscard]] Result compute(const Context& context) const override { return {read_table(context)}; }
};

}  // namespace

WorkflowInfo ztd_commands() {
  return {"ztd",
          "Zenith tropospheric delay",
          {
              {"predict", "Predict the delay at points, on a grid or ahead, in mm",
               "terracast ztd predict --at points.csv --method gpt3\n"
               "terracast ztd predict *.tro -R 5/15/45/55 -I 0.1 --height dem.nc --orthometric-targets -o ztd.nc\n"
               "terracast ztd predict delays.csv --horizon 24h",
               make_command<Predict>},
              {"evaluate", "Score methods by station folds or by time, in mm; -o writes every prediction",
               "terracast ztd evaluate delays.csv --method auto,mgpt3,unb3m --folds 5 --by-station\n"
               "terracast ztd evaluate delays.csv --train 0.7 --leads 1h,24h",
               make_command<Evaluate>},
              {"fit", "Train a method in space and save it, for predict --model",
               "terracast ztd fit last_month/*.tro -o network.model\n"
               "terracast ztd predict today/*.tro --model network.model --at points.csv",
               make_command<FitModel>},
              {"water", "Turn observed delays into precipitable water",
               "terracast ztd water P014dy_2015.plt --stations stations.csv", make_command<Water>},
              {"convert", "Write delay files as a tidy table",
               "terracast ztd convert *.trp --stations stations.csv -o delays.csv", make_command<Convert>},
          }};
}

}  // namespace terracast
