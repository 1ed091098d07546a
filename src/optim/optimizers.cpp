#include "terracast/optim/optimizers.hpp"

#include <array>

#include "terracast/core/registry.hpp"
#include "terracast/optim/pso.hpp"

namespace terracast {
namespace {

struct Entry {
  std::string_view name;
  const Optimizer& (*instance)();
};

template <class Kind>
const Optimizer& instance() {
  static const Kind optimizer;
  return optimizer;
}

constexpr std::array entries{Entry{"pso", instance<Pso>}, Entry{"bslo", instance<Bslo>},
                             Entry{"ao", instance<Ao>},   Entry{"ivya", instance<Ivya>},
                             Entry{"ego", instance<Ego>}, Entry{"sparrow", instance<Sparrow>}};

}  // namespace

std::vector<std::string> optimizer_names() { return names_of<Entry>(entries); }

const Optimizer& optimizer_named(std::string_view name) { return named<Entry>(entries, name).instance(); }

}  // namespace terracast
