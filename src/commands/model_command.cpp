#include "terracast/commands/model_command.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "terracast/core/text.hpp"

namespace terracast {

void ModelCommand::describe_model(OptionSet& options) {
  options.add("model", path_, "Use this model, saved by fit, instead of training; it brings its own settings").file();
}

void ModelCommand::load_model(std::string_view workflow, Names fixed, Names offered, bool needs_input) {
  const OptionSet own = options();
  file_.reset();
  if (!path_) {
    const auto input = std::ranges::find(own.all(), "input", &Option::name);
    if (needs_input && input->values().empty()) throw InputError("{} is required", input->flag());
    return;
  }
  LineReader lines = open(*path_, {});
  const ModelFile& file = file_.emplace(read_model(lines));
  if (file.workflow != workflow)
    throw InputError("{} is a model of {}, not of {}", *path_, quote(file.workflow), workflow);

  for (const Option& option : own.all()) {
    const bool is_fixed = std::ranges::contains(fixed, option.name);
    if (!is_fixed && !std::ranges::contains(offered, option.name)) continue;
    const std::vector<std::string> fitted =
        file.settings.contains(option.name) ? file.settings.at(option.name) : std::vector<std::string>{};
    if (option.values() == fitted) continue;
    if (!was_given(option.name)) {
      if (!fitted.empty()) option.assign(fitted);
    } else if (is_fixed) {
      throw InputError("{}: {} was fitted {}; leave the option out, or fit again", option.flag(), *path_,
                       fitted.empty() ? "without it" : fmt::format("with {}", fmt::join(fitted, ",")));
    }
  }
}

void ModelCommand::record_settings() {
  settings_.clear();
  for (const OptionSet own = options(); const Option& option : own.all()) {
    const bool is_incidental = option.is_file || std::ranges::contains(Names{"threads", "quiet", "json"}, option.name);
    if (!is_incidental && !option.values().empty()) settings_[option.name] = option.values();
  }
}

Result ModelCommand::saved(std::string_view workflow, Stored content) const {
  auto file = std::make_shared<ModelFile>(std::string(workflow), "", settings_, std::move(content));
  return {.answer = Table{}, .write = [file](const std::string& record, TextOutput& output) {
            file->made_by = record;
            write_model(*file, output);
            return true;
          }};
}

}  // namespace terracast
