#pragma once

#include <string>
#include <vector>

#include "terracast/core/table.hpp"

namespace terracast {

struct Example {
  std::string file;  ///< It starts with `synthetic-`, which reports look for.
  Table table;
};

/// Generated inputs for velocity, ztd, soil and ozone. They are plausible, but show nothing about accuracy.
[[nodiscard]] std::vector<Example> synthetic_examples(std::uint64_t seed);

}  // namespace terracast
