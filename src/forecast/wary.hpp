#pragma once

#include "terracast/core/forecaster.hpp"

namespace terracast {

/// Scales another walk's changes by how true its recent ones have proved, so that a pattern that ends stops being
/// forecast.
[[nodiscard]] std::unique_ptr<Walk> wary(std::unique_ptr<Walk> inner, const std::vector<int>& leads);

}  // namespace terracast
