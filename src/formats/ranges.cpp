#include "ranges.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"

namespace terracast {

void check_range(const Table& table, std::string_view column, double low, double high, std::string_view what) {
  if (!table.has(column)) return;
  const Numbers& values = table.numbers(column);
  const auto bad = std::ranges::find_if(values, [=](double value) { return value < low || value > high; });
  if (bad == values.end()) return;
  throw InputError("{}: {} is {}, which is not {}", table.where(static_cast<std::size_t>(bad - values.begin())), column,
                   *bad, what);
}

std::optional<Blanked> blank_outside(Numbers& values, double low, double high) {
  const auto is_outside = [=](double value) { return value < low || value > high; };
  const auto first = std::ranges::find_if(values, is_outside);
  if (first == values.end()) return std::nullopt;
  Blanked blanked{.first_row = static_cast<std::size_t>(first - values.begin()), .first_value = *first};
  for (double& value : values) {
    if (is_outside(value)) {
      value = missing;
      ++blanked.count;
    }
    if (!std::isnan(value)) ++blanked.kept;
  }
  return blanked;
}

}  // namespace terracast
