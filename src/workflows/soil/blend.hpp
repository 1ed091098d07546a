#pragma once

#include <memory>

#include "terracast/core/forecaster.hpp"

namespace terracast::soil {

/// The default for one depth: a bucket model, a ridge regression on top of it and simple rules, blended online by their
/// recent errors. Only the bucket is fitted; all else learns from each forecast as it is verified.
/// The history has the depth first, then the other depths, `precip` and `temp`. The known future has `precip`.
[[nodiscard]] std::unique_ptr<Forecaster> bucket_blend();

}  // namespace terracast::soil
