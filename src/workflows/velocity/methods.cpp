#include <array>

#include "methods_impl.hpp"

namespace terracast::velocity {

std::span<const Method> methods() {
  static constexpr std::array all{
      Method{"auto", robust_collocation},
      Method{"klsc", klsc, klsc_with_answers},
      Method{"tlsc", tlsc},
  };
  return all;
}

}  // namespace terracast::velocity
