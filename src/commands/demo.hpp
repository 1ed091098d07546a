#pragma once

#include "terracast/commands/command.hpp"

namespace terracast {

[[nodiscard]] CommandInfo demo_command();

}  // namespace terracast
