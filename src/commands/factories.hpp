#pragma once

#include "terracast/commands/command.hpp"

namespace terracast {

[[nodiscard]] std::unique_ptr<Command> make_eop_predict();
[[nodiscard]] std::unique_ptr<Command> make_eop_evaluate();
[[nodiscard]] std::unique_ptr<Command> make_eop_convert();
[[nodiscard]] std::unique_ptr<Command> make_compare();

}  // namespace terracast
