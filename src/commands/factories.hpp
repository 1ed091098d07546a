#pragma once

#include "terracast/commands/command.hpp"

namespace terracast {

template <class Kind>
[[nodiscard]] std::unique_ptr<Command> make_command() {
  return std::make_unique<Kind>();
}

[[nodiscard]] WorkflowInfo eop_commands();
[[nodiscard]] WorkflowInfo velocity_commands();
[[nodiscard]] WorkflowInfo ztd_commands();
[[nodiscard]] WorkflowInfo soil_commands();
[[nodiscard]] WorkflowInfo series_commands();
[[nodiscard]] WorkflowInfo data_commands();
[[nodiscard]] WorkflowInfo standalone_commands();

}  // namespace terracast
