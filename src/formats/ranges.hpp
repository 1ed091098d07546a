#pragma once

#include <optional>

#include "terracast/core/table.hpp"

/// Values outside what is possible for their quantity.
namespace terracast {

/// @throws InputError, saying that the value is not `what`, if the table has the column and a value is out of range.
void check_range(const Table& table, std::string_view column, double low, double high, std::string_view what);

struct Blanked {
  std::size_t count = 0;
  std::size_t first_row = 0;
  double first_value = 0;
  std::size_t kept = 0;  ///< The values that remain.
};

/// Empties the values out of range. The caller reports them, or refuses the column if too few are kept.
[[nodiscard]] std::optional<Blanked> blank_outside(Numbers& values, double low, double high);

}  // namespace terracast
