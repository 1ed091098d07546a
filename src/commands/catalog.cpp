#include <array>

#include "factories.hpp"

namespace terracast {

std::span<const WorkflowInfo> workflows() {
  static const std::array all{eop_commands(),    velocity_commands(), ztd_commands(),       soil_commands(),
                              series_commands(), data_commands(),     standalone_commands()};
  return all;
}

std::string_view version() { return TERRACAST_VERSION; }

}  // namespace terracast
