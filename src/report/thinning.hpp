#pragma once

#include <span>

#include "terracast/report/page.hpp"

namespace terracast::report {

/// Thins the layers until each draws quickly and all fit in a page, and adds a note to each plot that lost points.
/// Lines keep their peaks and gaps, maps one point to a cell, and grids every nth line.
void thin(std::span<Figure> figures);

}  // namespace terracast::report
