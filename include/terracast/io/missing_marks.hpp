#pragma once

#include <string_view>

namespace terracast {

/// Whether a cell is empty or says that it has no value, as `NA`, `null` and `--` do.
[[nodiscard]] bool is_missing_mark(std::string_view cell);

/// Whether a number is one of those that stand for no value, such as -9999.
[[nodiscard]] bool is_missing_code(double value);

}  // namespace terracast
