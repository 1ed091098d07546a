#pragma once

#include "terracast/commands/command.hpp"
#include "terracast/report/page.hpp"

namespace terracast {

/// The command line that repeats a run, without the options that have their defaults or cannot change the report.
[[nodiscard]] std::string command_line(Command& command);

/// Gives the page its origin, and the cautions that follow from the settings and the inputs' names.
void add_origin(report::Page& page, Command& command, std::vector<std::string> notices);

}  // namespace terracast
