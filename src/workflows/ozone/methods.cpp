#include "learner.hpp"

namespace terracast::ozone {

std::span<const Method> methods() {
  static const std::vector<Method> all{
      {"auto", {&ensemble}},           {"fsop", {&lightgbm, &lstm, &informer}, fit_stack},
      {"lightgbm", {&lightgbm}},       {"lstm", {&lstm}},
      {"informer", {&informer}},       {"climatology", {&climatology}},
      {"persistence", {&persistence}},
  };
  return all;
}

}  // namespace terracast::ozone
