#include "origin.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

bool is_recorded(std::string_view option) { return option != "threads" && option != "quiet"; }

/// In single quotes, if a shell would otherwise change it.
std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("_-+=/.,:@%").contains(c);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

/// Positional values come first, since a list of files would swallow them.
std::string arguments_of(const OptionSet& given, const OptionSet& defaults) {
  std::string positional;
  std::string flags;
  for (const auto& [option, untouched] : std::views::zip(given.all(), defaults.all())) {
    std::vector<std::string> values = option.values();
    if (values == untouched.values() || !is_recorded(option.name)) continue;
    if (!option.is_file && !option.is_positional) values = {fmt::to_string(fmt::join(values, ","))};
    const std::string words = fmt::format(" {}", fmt::join(values | std::views::transform(shell_word), " "));
    if (option.is_positional) {
      positional += words;
    } else {
      flags += " " + option.flag() + (option.placeholder.empty() ? "" : words);
    }
  }
  return positional + flags;
}

}  // namespace

std::string command_line(Command& command) {
  for (const WorkflowInfo& workflow : workflows()) {
    for (const CommandInfo& info : workflow.commands) {
      const std::unique_ptr<Command> made = info.make();
      Command& fresh = *made;
      // By address: several files have their own Predict, and clang's type_info would compare only the names.
      if (&typeid(fresh) != &typeid(command)) continue;
      return fmt::format("terracast {}{}{}{}", workflow.name, workflow.name.empty() ? "" : " ", info.name,
                         arguments_of(command.options(), fresh.options()));
    }
  }
  return "terracast";
}

void add_origin(report::Page& page, Command& command, std::vector<std::string> notices) {
  const Provenance provenance = command.provenance();
  TableBuilder inputs;
  for (const auto& [path, sha256] : provenance.inputs) inputs.row().text("input", path).text("SHA-256", sha256);
  TableBuilder settings;
  for (const Provenance::Setting& setting : provenance.settings) {
    if (!is_recorded(setting.name)) continue;
    settings.row().text("setting", setting.name).text("value", fmt::to_string(fmt::join(setting.values, ", ")));
  }
  page.origin = {command.without_scratch_folder(command_line(command)), provenance.version, std::move(notices),
                 inputs.finish(), settings.finish()};

  if (std::ranges::any_of(provenance.settings, [](const Provenance::Setting& setting) {
        return setting.name == "known_weather" && setting.values.front() == "true";
      })) {
    page.cautions.emplace_back(
        "Look-ahead: observed weather stands in for its forecast, so these scores are an upper bound on real skill.");
  }
  if (std::ranges::any_of(provenance.inputs, [](const Provenance::Input& input) {
        return std::filesystem::path(input.path).filename().string().starts_with("synthetic-");
      })) {
    page.cautions.emplace_back(
        "Synthetic data: this page shows what the command does, and nothing about its accuracy.");
  }
}

}  // namespace terracast
