#include "terracast/io/missing_marks.hpp"

#include <algorithm>
#include <array>

#include "terracast/core/text.hpp"

namespace terracast {

bool is_missing_mark(std::string_view cell) {
  static constexpr auto marks =
      std::to_array<std::string_view>({"", "na", "nan", "n/a", "#n/a", "<na>", "-nan", "nat", "-", "--", "---",
                                       "\u2013", "\u2014", ".", "null", "none", "missing", "nodata", "no data"});
  return std::ranges::contains(marks, lower(cell));
}

bool is_missing_code(double value) {
  static constexpr std::array codes{-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0, -999999.0};
  return value <= codes.front() && std::ranges::contains(codes, value);
}

}  // namespace terracast
