// The catalogue of commands, and one way to run any of them.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "terracast/commands/command.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/core/stop.hpp"

namespace terracast::python {
namespace {

using namespace nb::literals;

/// A run's answer, and the rows behind it if they are wanted.
struct Outcome {
  decltype(Result::answer) answer;
  std::optional<Table> rows;
};

std::unique_ptr<Command> make(std::string_view workflow, std::string_view name) {
  return named(std::span(named(workflows(), workflow).commands), name).make();
}

nb::dict to_dict(const Option& option) {
  nb::dict fields;
  fields["name"] = option.name;
  fields["help"] = option.help;
  fields["placeholder"] = option.placeholder;
  fields["flags"] =
      option.letter == 0 ? std::vector{option.flag()} : std::vector{option.flag(), fmt::format("-{}", option.letter)};
  fields["defaults"] = option.values();
  fields["choices"] = option.choices;
  fields["range"] = option.range;
  fields["is_list"] = option.is_list;
  fields["is_positional"] = option.is_positional;
  fields["is_required"] = option.is_required;
  fields["is_file"] = option.is_file;
  return fields;
}

nb::list options_of(std::string_view workflow, std::string_view name) {
  const std::unique_ptr<Command> command = make(workflow, name);
  nb::list options;
  for (const OptionSet set = command->options(); const Option& option : set.all()) options.append(to_dict(option));
  return options;
}

nb::list catalogue() {
  nb::list entries;
  for (const WorkflowInfo& workflow : workflows()) {
    nb::list commands;
    for (const CommandInfo& info : workflow.commands) {
      commands.append(nb::make_tuple(info.name, info.summary, info.examples));
    }
    entries.append(nb::make_tuple(workflow.name, workflow.summary, commands));
  }
  return entries;
}

nb::dict to_dict(Outcome outcome) {
  nb::dict fields;
  if (auto* table = std::get_if<Table>(&outcome.answer)) {
    fields["table"] = to_columns(std::move(*table));
  } else if (auto* gridded = std::get_if<Gridded>(&outcome.answer)) {
    fields["layers"] = to_columns(std::move(gridded->layers));
    fields["lon"] = to_array(std::move(gridded->grid.lon));
    fields["lat"] = to_array(std::move(gridded->grid.lat));
    fields["title"] = gridded->title;
  } else {
    nb::list paths;
    for (const std::string& path : std::get<Paths>(outcome.answer)) paths.append(nb::bytes(path.data(), path.size()));
    fields["paths"] = paths;
  }
  if (outcome.rows) fields["rows"] = to_columns(std::move(*outcome.rows));
  return fields;
}

/// Values are bytes, since file names need not be UTF-8. Notices are added even if the run then fails.
nb::dict run(std::string_view workflow, std::string_view name,
             const std::map<std::string, std::vector<nb::bytes>>& settings, const nb::bytes& folder, bool write,
             bool with_rows, std::pair<std::size_t, std::size_t> part, nb::list notices) {
  const std::unique_ptr<Command> command = make(workflow, name);
  for (const OptionSet set = command->options(); const Option& option : set.all()) {
    if (!settings.contains(option.name)) continue;
    std::vector<std::string> texts;
    for (const nb::bytes& value : settings.at(option.name)) texts.emplace_back(value.c_str(), value.size());
    option.set(texts);
  }
  command->set_scratch_folder({folder.c_str(), folder.size()});
  command->set_part({part.first, part.second});
  command->on_notice([&notices](const std::string& text) {
    const nb::gil_scoped_acquire lock;
    notices.append(to_str(text));
  });

  Outcome outcome;
  const auto keep = [&](Result result) {
    throw_if_stopped();  // An interrupted call writes nothing.
    outcome.answer = std::move(result.answer);
    if (with_rows && result.rows) outcome.rows = result.rows();
  };
  command->on_result(keep);
  unlocked([&] { write ? command->execute(false) : keep(command->run()); });
  nb::dict fields = to_dict(std::move(outcome));
  fields["provenance"] = to_str(command->provenance().line());
  return fields;
}

}  // namespace

void bind_commands(nb::module_& module) {
  module.def("version", version);
  module.def("catalogue", catalogue);
  module.def("options", options_of, "workflow"_a, "name"_a);
  module.def("run", run, "workflow"_a, "name"_a, "settings"_a, "folder"_a, "write"_a, "with_rows"_a, "part"_a,
             "notices"_a);
}

}  // namespace terracast::python
