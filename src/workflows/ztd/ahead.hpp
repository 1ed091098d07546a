#pragma once

#include "terracast/workflows/ztd/ztd.hpp"

namespace terracast::ztd {

/// evaluate(), for options with leads.
[[nodiscard]] Results evaluate_ahead(const std::vector<Record>& records, const Gpt3Source& gpt3,
                                     const EvaluateOptions& options, const Context& context);

}  // namespace terracast::ztd
