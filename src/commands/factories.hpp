#pragma once

#include "terracast/commands/command.hpp"

namespace terracast {

[[nodiscard]] std::unique_ptr<Command> make_eop_predict();
[[nodiscard]] std::unique_ptr<Command> make_eop_evaluate();
[[nodiscard]] std::unique_ptr<Command> make_eop_convert();
[[nodiscard]] std::unique_ptr<Command> make_velocity_predict();
[[nodiscard]] std::unique_ptr<Command> make_velocity_evaluate();
[[nodiscard]] std::unique_ptr<Command> make_velocity_pole();
[[nodiscard]] std::unique_ptr<Command> make_velocity_screen();
[[nodiscard]] std::unique_ptr<Command> make_velocity_clusters();
[[nodiscard]] std::unique_ptr<Command> make_velocity_convert();
[[nodiscard]] std::unique_ptr<Command> make_ztd_predict();
[[nodiscard]] std::unique_ptr<Command> make_ztd_evaluate();
[[nodiscard]] std::unique_ptr<Command> make_ztd_water();
[[nodiscard]] std::unique_ptr<Command> make_ztd_convert();
[[nodiscard]] std::unique_ptr<Command> make_data_list();
[[nodiscard]] std::unique_ptr<Command> make_data_fetch();
[[nodiscard]] std::unique_ptr<Command> make_data_path();
[[nodiscard]] std::unique_ptr<Command> make_compare();

}  // namespace terracast
