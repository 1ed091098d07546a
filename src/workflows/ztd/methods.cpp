#include <array>

#include "methods_impl.hpp"

namespace terracast::ztd {
std::span<const Method> methods() {
  static constexpr std::array all{
      Method{"auto", "", network_process, own_history},
      Method{"mgpt3", "", mgpt3, nullptr, "the test stations' own mean residual", false},
      Method{"gpt3", "gpt3", no_correction, no_departure},
      Method{"unb3m", "unb3m", no_correction, no_departure},
      Method{"persistence", "none", nullptr, last_reading},
  };
  return all;
}

}  // namespace terracast::ztd
