#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace terracast {

/// A unit that a header may state, as in `x (mas)`, and the factor that converts it to the tidy unit.
struct Unit {
  std::string_view name;  ///< Lower case, without blanks.
  double factor = 1;
};

/// A column that a reader looks for. Names match whatever their letter case, blanks, hyphens and underscores.
struct ColumnSpec {
  enum class Kind : std::uint8_t { number, time, text };

  std::string name;
  Kind kind = Kind::number;
  bool required = true;
  std::vector<std::string_view> aliases{};  ///< The field's other names for it, best first.
  std::vector<Unit> units{};                ///< The tidy one first.
  bool takes_periods = false;               ///< A time may be a month or a year, which stands for its first day.
};

/// The columns of one kind of table. A time column named `time` may also come as `mjd`, as `year` with `month` and
/// `day` or with `doy` (and `hour`, `minute`, `second`), or as `date` beside a time of day.
using Schema = std::vector<ColumnSpec>;

/// Where a file keeps one column.
struct Binding {
  ColumnSpec spec;
  std::size_t cell = 0;  ///< Counted from 0.
  std::string unit;      ///< As the header states it; may be empty.
};

}  // namespace terracast
