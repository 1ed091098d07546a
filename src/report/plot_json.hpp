#pragma once

#include <span>
#include <string>

#include "terracast/report/page.hpp"

namespace terracast::report {

/// What page.js draws: `{"plots", "coasts"}`, with the plots in order and every layer given its colour. It has no `<`,
/// so it is safe inside a script element.
[[nodiscard]] std::string plots_as_json(std::span<const Figure> figures);

}  // namespace terracast::report
