// Translates the command line into a Command's options, and its outcome into an exit status.
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <deque>
#include <iostream>

#include "terracast/commands/command.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

constexpr int bad_input_status = 2;

std::string help_for(const Option& option) {
  std::string help = option.help;
  if (!option.choices.empty()) help += fmt::format(": {}", fmt::join(option.choices, ", "));
  const auto defaults = option.values();
  const bool has_default = !option.placeholder.empty() && !defaults.empty() && !defaults.front().empty();
  return has_default ? fmt::format("{} [{}]", help, fmt::join(defaults, ",")) : help;
}

void add_option(CLI::App& app, const Option& option) {
  const std::string flags = option.letter == 0 ? option.flag() : fmt::format("-{},{}", option.letter, option.flag());
  if (option.placeholder.empty()) {
    app.add_flag_callback(flags, [&option] { option.set({{"true"}}); }, option.help);
    return;
  }
  const auto set = [&option](const CLI::results_t& texts) {
    option.set(texts);
    return true;
  };
  CLI::Option* added = app.add_option(flags, set, help_for(option));
  const std::string_view more = option.is_file || option.is_positional ? "..." : ",...";
  added->option_text(fmt::format("{}{}", option.placeholder, option.is_list ? more : ""));
  if (option.is_list) added->take_all();
  if (option.is_list && (option.is_file || option.is_positional)) added->expected(1, -1)->allow_extra_args();
}

/// Puts a command's examples above its options.
class ExamplesFirst final : public CLI::Formatter {
 public:
  explicit ExamplesFirst(std::string_view examples) : examples_(examples) { column_width(34); }

  std::string make_usage(const CLI::App* app, std::string name) const override {
    return fmt::format("Examples:\n  {}\n\nUsage:{}", fmt::join(split(examples_, '\n'), "\n  "),
                       CLI::Formatter::make_usage(app, std::move(name)));
  }

 private:
  std::string_view examples_;
};

struct Subcommand {
  std::unique_ptr<Command> command;
  OptionSet options = command->options();
  CLI::App* app = nullptr;
};

void report(std::string_view text) { fmt::print(stderr, "terracast: {}\n", text); }

void show_progress(double fraction) {
  constexpr int width = 40;
  const std::string bar(static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width), '=');
  fmt::print(stderr, "\r{}", fraction >= 1 ? "\033[K" : fmt::format("[{:<{}}] {:3.0f}%", bar, width, 100 * fraction));
}

int run(int argc, char** argv) {
  CLI::App app("Predictions of the Earth from real observations, with calibrated intervals.", "terracast");
  app.set_version_flag("--version", fmt::format("terracast {}", version()));
  app.require_subcommand(0, 1);
  std::deque<Subcommand> subcommands;
  for (const WorkflowInfo& workflow : workflows()) {
    CLI::App* parent = &app;
    if (!workflow.name.empty()) {
      parent = app.add_subcommand(std::string(workflow.name), std::string(workflow.summary))->require_subcommand(0, 1);
    }
    for (const CommandInfo& info : workflow.commands) {
      Subcommand& subcommand = subcommands.emplace_back(info.make());
      subcommand.app = parent->add_subcommand(std::string(info.name), std::string(info.summary));
      subcommand.app->formatter(std::make_shared<ExamplesFirst>(info.examples));
      for (const Option& option : subcommand.options.all()) add_option(*subcommand.app, option);
    }
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input_status;
  }
  for (const Subcommand& subcommand : subcommands) {
    if (!subcommand.app->parsed()) continue;
    subcommand.command->on_notice(report);
    if (isatty(STDERR_FILENO) != 0) subcommand.command->on_progress(show_progress);
    subcommand.command->execute(isatty(STDOUT_FILENO) != 0);
    return 0;
  }
  fmt::print(stderr, "{}", app.help());
  return bad_input_status;
}

}  // namespace
}  // namespace terracast

int main(int argc, char** argv) {
  try {
    return terracast::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "terracast: error: " << error.what() << '\n';
    return dynamic_cast<const terracast::InputError*>(&error) == nullptr ? 1 : terracast::bad_input_status;
  }
}
