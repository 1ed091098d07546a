#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "terracast/core/text.hpp"

namespace terracast {

/// `sm_5cm`.
[[nodiscard]] inline std::string moisture_column(double depth_cm) { return fmt::format("sm_{:.4g}cm", depth_cm); }

/// The depth in cm that a column's name gives, if it is one of soil moisture.
[[nodiscard]] inline std::optional<double> moisture_depth(std::string_view name) {
  if (name.size() < 6 || !name.starts_with("sm_") || !name.ends_with("cm")) return std::nullopt;
  return parse_number(name.substr(3, name.size() - 5));
}

[[nodiscard]] inline bool is_moisture(std::string_view name) { return moisture_depth(name).has_value(); }

}  // namespace terracast
