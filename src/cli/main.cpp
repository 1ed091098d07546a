// Translates the command line into a Command's options, and its outcome into an exit status.
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <deque>
#include <iostream>

#include "terminal.hpp"
#include "terracast/commands/command.hpp"
#include "terracast/commands/suggestion.hpp"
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
  std::string examples_;
};

struct Subcommand {
  std::unique_ptr<Command> command;
  OptionSet options = command->options();
  CLI::App* app = nullptr;
};

/// The first example of each of these commands.
std::string first_examples(std::span<const CommandInfo> commands) {
  std::vector<std::string_view> lines;
  for (const CommandInfo& info : commands) lines.push_back(split(info.examples, '\n').front());
  return fmt::to_string(fmt::join(lines, "\n"));
}

/// Explains the first word that no command or option took, with the nearest name that would have done.
void refuse_leftovers(const CLI::App& top) {
  const CLI::App* app = &top;
  while (app->remaining().empty() && !app->get_subcommands().empty()) app = app->get_subcommands().front();
  if (app->remaining().empty()) return;
  const std::string word = app->remaining().front();
  std::vector<std::string> names;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app->get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    throw InputError("there is no option {}{}", quote(word), suggestion(word.substr(0, word.find('=')), names));
  }
  for (const CLI::App* command : app->get_subcommands({})) names.push_back(command->get_name());
  if (names.empty()) return;
  throw InputError("{} is not one of the commands {}{}", quote(word), fmt::join(names, ", "), suggestion(word, names));
}

void execute(const Subcommand& subcommand) {
  Terminal terminal(subcommand.app->count("--quiet") == 0);
  Command& command = *subcommand.command;
  command.on_notice([&](const std::string& text) { terminal.notice(text); });
  command.on_progress([&](double fraction) { terminal.progress(fraction); });
  command.on_done([&] { terminal.end_progress(); });
  command.execute(isatty(STDOUT_FILENO) != 0);
}

int run(int argc, char** argv) {
  CLI::App app("Predictions of the Earth from real observations, with calibrated intervals.", "terracast");
  app.set_version_flag("--version", fmt::format("terracast {}", version()));
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<ExamplesFirst>(
      "terracast demo first-look\nterracast eop predict --report pole.html\nterracast velocity predict --help"));
  std::deque<Subcommand> subcommands;
  for (const WorkflowInfo& workflow : workflows()) {
    CLI::App* parent = &app;
    if (!workflow.name.empty()) {
      parent = app.add_subcommand(std::string(workflow.name), std::string(workflow.summary))->require_subcommand(0, 1);
      parent->formatter(std::make_shared<ExamplesFirst>(first_examples(workflow.commands)));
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
    if (error.get_exit_code() != 0) refuse_leftovers(app);
    return app.exit(error) == 0 ? 0 : bad_input_status;
  }
  for (const Subcommand& subcommand : subcommands) {
    if (!subcommand.app->parsed()) continue;
    execute(subcommand);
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
