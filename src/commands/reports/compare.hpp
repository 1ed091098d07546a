#pragma once

#include "terracast/evaluate/comparison.hpp"
#include "terracast/report/page.hpp"

namespace terracast::report {

[[nodiscard]] Page comparison_page(const Comparison& comparison, double level);

}  // namespace terracast::report
