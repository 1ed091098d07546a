#include "demo.hpp"

#include <fmt/ranges.h>

#include <array>
#include <filesystem>

#include "demo_data.hpp"
#include "factories.hpp"
#include "origin.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/core/text.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

namespace fs = std::filesystem;

struct Step {
  std::string_view workflow;
  std::string_view command;
  std::string_view arguments;  ///< Inputs, then long options. Files are in the demo's folder.
  std::string_view output;
  std::string_view title;

  [[nodiscard]] std::string stem() const { return fs::path(output).stem(); }
};

constexpr std::array steps{
    Step{"eop", "convert", "--full", "iers.csv", ""},
    Step{"eop", "predict", "", "eop-predict.csv", "Earth orientation: the next year (real IERS data)"},
    Step{"eop", "evaluate", "--method auto,pso-ffrls-mar --parameters pole --count 60 --every 30d", "eop-evaluate.csv",
         "Earth orientation: which method wins (real IERS data)"},
    Step{"", "compare", "eop-evaluate.csv --baseline ls-ar", "eop-compare.csv",
         "Earth orientation: significance tests (real IERS data)"},
    Step{"eop", "evaluate", "--method auto --parameters pole --count 60 --every 30d --window 6y,10y,15y,20y",
         "eop-windows.csv", "Earth orientation: how much history to fit (real IERS data)"},
    Step{"velocity", "predict", "synthetic-velocities.csv --region 27.5/40.5/36.5/42 --spacing 0.1 --strain",
         "velocity-predict.nc", "Crustal velocity and strain rate (synthetic)"},
    Step{"velocity", "evaluate", "synthetic-velocities.csv --method auto,klsc --folds 5", "velocity-evaluate.csv",
         "Crustal velocity: cross-validation (synthetic)"},
    Step{"ztd", "predict",
         "synthetic-delays.csv --base unb3m --orthometric --region 7/13/44/48 --spacing 0.1 --height 0",
         "ztd-predict.nc", "Tropospheric delay: a map at sea level (synthetic)"},
    Step{"ztd", "evaluate", "synthetic-delays.csv --base unb3m --orthometric --method auto,mgpt3 --folds 3",
         "ztd-evaluate.csv", "Tropospheric delay: held-out stations (synthetic)"},
    Step{"soil", "predict", "synthetic-probe.csv --weather synthetic-rain.csv --threshold 0.2", "soil-predict.csv",
         "Soil moisture: the next week (synthetic)"},
    Step{"soil", "evaluate",
         "synthetic-probe.csv --method auto,tvfemd-fln --as-published --iterations 40 --bandwidth 0.1 --order 26",
         "soil-evaluate.csv", "Soil moisture: causal beside look-ahead (synthetic)"},
    Step{"series", "decompose", "synthetic-probe.csv --column sm_5cm --components 4", "series-decompose.csv",
         "Any series: a decomposition (synthetic)"},
    Step{"ozone", "predict", "synthetic-ozone.csv --rule eu --lat 45 --weather synthetic-weather.csv",
         "ozone-predict.csv", "Ozone: the next three days (synthetic)"},
    Step{"ozone", "evaluate", "synthetic-ozone.csv --rule eu --lat 45 --leads 1d,2d,3d", "ozone-evaluate.csv",
         "Ozone: skill and reliability (synthetic)"},
};

constexpr auto marker = ".terracast-demo";

/// Every name that the demo writes starts with one of these.
bool is_demo_file(const std::string& name) {
  return name == "index.html" || name.starts_with("synthetic-") ||
         std::ranges::any_of(steps, [&](const Step& step) { return name.starts_with(step.stem()); });
}

/// Replaces files only in a folder that an earlier demo has marked.
void claim(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw InputError("cannot make the folder {}: {}", folder.string(), failure.message());
  if (fs::exists(folder / marker)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_demo_file(entry.path().filename())) {
      throw InputError("the demo could overwrite {}; give it a new folder", entry.path().string());
    }
  }
  TextOutput(folder / marker).commit();
}

std::unique_ptr<Command> command_for(const Step& step, const fs::path& folder, const Context& context) {
  const std::span commands = named(workflows(), step.workflow).commands;
  std::unique_ptr<Command> command = named(commands, step.command).make();
  const OptionSet options = command->options();
  const std::string line =
      fmt::format("{} --output {} {} --threads {} --seed {}", step.arguments, step.output,
                  step.title.empty() ? "" : "--report " + step.stem() + ".html", context.threads, context.seed);
  const Option* option = &options.all().front();
  for (const std::string_view word : words(line)) {
    if (word.starts_with("--")) {
      option = &*std::ranges::find(options.all(), word, &Option::flag);
      if (option->placeholder.empty()) option->set({{"true"}});
    } else {
      const bool is_path = option->is_file && !parse_number(word);
      option->set({{is_path ? (folder / word).string() : std::string(word)}});
    }
  }
  return command;
}

class Demo final : public Command {
 protected:
  void describe(OptionSet& options) override {
    options.add("folder", folder_, "Where to write the inputs, outputs and reports")
        .positional()
        .required()
        .placeholder = "DIR";
  }

  [[nodiscard]] Result compute(const Context& context) const override {
    const fs::path folder = folder_.starts_with('-') ? "./" + folder_ : folder_;
    claim(folder);
    for (const auto& [file, table] : synthetic_examples(static_cast<std::uint64_t>(context.seed))) {
      TextOutput output(folder / file);
      write_csv(table, output);
      output.commit();
    }

    report::Page index{
        "terracast: a first look",
        "Five workflows, each with a forecast and a test of its methods. Run the same commands on your own "
        "files; the inputs and outputs lie beside this page.",
        {"Only Earth orientation uses real data, from the IERS. The other examples are synthetic: they "
         "show what the commands do, and nothing about their accuracy."}};
    TableBuilder ran;
    for (std::size_t done = 0; const Step& step : steps) {
      if (context.on_progress) context.on_progress(static_cast<double>(done++) / steps.size());
      const std::unique_ptr<Command> command = command_for(step, folder, context);
      const std::string line = command_line(*command);
      command->send_scores_to(folder / (step.stem() + "-scores.csv"));
      command->execute(false);
      const std::string report = step.title.empty() ? "" : step.stem() + ".html";
      if (!report.empty()) index.links.emplace_back(std::string(step.title), report, command->headline(), line);
      ran.row().text("command", line).text("report", report.empty() ? "" : (folder / report).string());
    }
    if (context.on_progress) context.on_progress(1);
    TextOutput page(folder / "index.html");
    page.write(report::to_html(std::move(index)));
    page.commit();

    const Table table = ran.finish();
    if (wants_json()) return {table};
    const std::string script =
        fmt::format("{}\n\n# Only the eop examples use real data; the others are synthetic.\n# Open {}\n",
                    fmt::join(table.texts("command").levels(), "\n"), fs::absolute(folder / "index.html").string());
    return {.answer = table, .write = [script](const std::string& /*record*/, TextOutput& output) {
              output.write(script);
              return true;
            }};
  }

 private:
  std::string folder_;
};

}  // namespace

CommandInfo demo_command() {
  return {"demo", "Run all five workflows on examples, with reports, and print the commands",
          "terracast demo first-look", make_command<Demo>};
}

}  // namespace terracast
