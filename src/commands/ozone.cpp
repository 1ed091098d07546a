#include "terracast/workflows/ozone/ozone.hpp"

#include "factories.hpp"
#include "reports/ozone.hpp"
#include "terracast/commands/model_command.hpp"
#include "terracast/workflows/ozone/daily.hpp"

namespace terracast {
namespace {

class OzoneCommand : public ModelCommand {
 protected:
  struct Inputs {
    std::vector<AirFile> observed;
    std::vector<AirFile> forecasts;
  };

  void describe_input(OptionSet& options) {
    options.add("input", inputs_, "Hourly or daily air quality and weather: tidy, CNEMC, EPA, OpenAQ and other tables")
        .file()
        .positional()
        .required();
    reading_.describe(options);
    options.add("until", until_, "Ignore later observations; a date alone takes in its whole day");
  }

  void describe_weather(OptionSet& options) {
    options.add("weather", weather_, "A weather forecast, or an archive of them with an issued column").file();
  }

  [[nodiscard]] Inputs read_inputs(bool ozone_only, const Context& context) const {
    AirOptions options = reading_;
    options.ozone_only = ozone_only;
    std::vector<AirFile> files;
    for (const std::string& path : inputs_) {
      LineReader lines = open(path);
      files.push_back(read_air(lines, options, context));
    }
    if (weather_) {
      LineReader lines = open(*weather_);
      files.push_back(read_air(lines, options, context));
    }
    to_local_time(files, options, context);
    Inputs inputs;
    for (AirFile& file : files) {
      (inputs.observed.size() < inputs_.size() ? inputs.observed : inputs.forecasts).push_back(std::move(file));
    }
    return inputs;
  }

  struct Setting {
    std::string rule;
    ozone::Observations observations;
    ozone::Outlook outlook;
  };

  /// Fills in a latitude that is not given from the first file that has one.
  [[nodiscard]] Setting read_setting(bool ozone_only, std::optional<double>& lat, const Context& context) const {
    Inputs inputs = read_inputs(ozone_only, context);
    for (const auto* files : {&inputs.observed, &inputs.forecasts}) {
      for (const AirFile& file : *files) lat = lat ? lat : file.lat;
    }
    Setting setting{rule_of(inputs.observed, reading_)};
    setting.observations = ozone::gather(std::move(inputs.observed), reading_.stations, until_, context);
    if (weather_) setting.outlook = ozone::outlook_of(std::move(inputs.forecasts), reading_.stations, context);
    return setting;
  }

  [[nodiscard]] Table read_tidy(const Context& context) const {
    return ozone::convert(read_inputs(false, context).observed, reading_.stations, until_, context);
  }

 private:
  std::vector<std::string> inputs_;
  std::optional<std::string> weather_;
  AirOptions reading_;
  std::optional<ozone::Until> until_;
};

class Daily final : public OzoneCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options);
    settings_.describe(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    std::optional<double> unused;
    const Setting setting = read_setting(true, unused, context);
    return {ozone::daily(setting.observations, setting.rule, settings_, context)};
  }

 private:
  ozone::DailyOptions settings_;
};

class Predict final : public OzoneCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options);
    describe_weather(options);
    describe_model(options);
    settings_.describe(options);
    describe_report(options);
  }

  void settle_options() override {
    load_model("ozone",
               {"method", "rule", "station", "lat", "train", "train_from", "tune", "optimizer", "stack", "smooth"},
               {"horizon", "level", "limit", "time_zone"});
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    ozone::PredictOptions settings = settings_;
    const Setting setting = read_setting(false, settings.common.lat, context);
    const auto fitted = model<ozone::SavedModel>();
    const ozone::Predicted predicted =
        fitted ? ozone::predict(setting.observations, *fitted, setting.outlook, settings, context)
               : ozone::predict(setting.observations, setting.rule, setting.outlook, settings, context);
    make_report([&](const Context&) {
      return report::ozone_forecast(setting.observations, fitted ? fitted->rule : setting.rule, predicted, settings);
    });
    return {predicted.table};
  }

 private:
  ozone::PredictOptions settings_;
};

class FitModel final : public OzoneCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options);
    describe_weather(options);
    settings_.describe(options);
    options
        .add("issue_hour", issue_hour_,
             "The hour at which forecasts will be made; by default that of the last observation")
        .between(ozone::earliest_issue_hour, 24);
  }

  void settle_options() override { record_settings(); }

  [[nodiscard]] Result compute(const Context& context) const override {
    ozone::PredictOptions settings = settings_;
    const Setting setting = read_setting(false, settings.common.lat, context);
    return saved("ozone", stored(ozone::fit_model(setting.observations, setting.rule, setting.outlook, settings,
                                                  issue_hour_, context)));
  }

 private:
  ozone::PredictOptions settings_;
  std::optional<int> issue_hour_;
};

class Evaluate final : public OzoneCommand {
 protected:
  void describe(OptionSet& options) override {
    describe_input(options);
    describe_weather(options);
    settings_.describe(options);
    describe_report(options);
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    ozone::EvaluateOptions settings = settings_;
    const Setting setting = read_setting(false, settings.common.lat, context);
    ozone::Evaluated evaluated =
        ozone::evaluate(setting.observations, setting.rule, setting.outlook, settings, context);
    make_report([&](const Context& silent) {
      return report::ozone_evaluation(setting.observations, setting.rule, setting.outlook, evaluated, settings, silent);
    });
    Table scores = std::move(evaluated.results.scores);
    return {std::move(scores), [evaluated = std::move(evaluated)] { return evaluated.rows(); }};
  }

 private:
  ozone::EvaluateOptions settings_;
};

class Convert final : public OzoneCommand {
 protected:
  void describe(OptionSet& options) override { describe_input(options); }
  [[nodiscard]] Result compute(const Context& context) const override { return {read_tidy(context)}; }
};

}  // namespace

WorkflowInfo ozone_commands() {
  return {
      "ozone",
      "Daily maximum 8-hour ozone",
      {
          {"predict", "Forecast the next days in ug/m3, with the probability of exceedance and the index",
           "terracast ozone predict hourly.csv --rule cn --lat 30.3 --weather forecast.csv\n"
           "terracast ozone predict air.csv weather.csv --rule eu --lat 52.1 --station Griftpark",
           make_command<Predict>},
          {"evaluate", "Score methods on the last days, in ug/m3; -o writes every forecast",
           "terracast ozone evaluate hourly.csv --rule cn --lat 30.3 --leads 1d,2d,3d --issue-hour 16\n"
           "terracast ozone evaluate daily.csv --rule cn --lat 30.3 --method auto,fsop --tune 0 --known-weather",
           make_command<Evaluate>},
          {"fit", "Train a method and save it, for predict --model",
           "terracast ozone fit hourly.csv --rule cn --lat 30.3 --method fsop --weather forecast.csv -o city.model\n"
           "terracast ozone predict latest.csv --weather forecast.csv --model city.model",
           make_command<FitModel>},
          {"daily", "Compute each day's maximum 8-hour mean under the Chinese, US or EU rule",
           "terracast ozone daily china_sites_2019*.csv --station 1223A,1224A\n"
           "terracast ozone daily hourly.csv --rule us --unit ppb --yearly",
           make_command<Daily>},
          {"convert", "Write air-quality or weather files as a tidy table",
           "terracast ozone convert openaq.csv -o hourly.csv", make_command<Convert>},
      }};
}

}  // namespace terracast
