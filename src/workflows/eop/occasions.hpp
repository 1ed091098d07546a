#pragma once

#include "terracast/workflows/eop/eop.hpp"

namespace terracast::eop {

/// What was at hand at one cutoff.
struct Occasion {
  Time cutoff;
  const Orientation* as_issued = nullptr;  ///< The latest observations, if they were revised since.
  const Orientation* predicted = nullptr;  ///< The IERS's predictions.
};

/// The cutoffs of the vintages, which must outlive the result, or else regular ones. Those without an observation, or
/// without the angular momentum that was given, are skipped with a notice.
/// @throws InputError if none is left.
[[nodiscard]] std::vector<Occasion> occasions_to_evaluate(const Inputs& inputs, std::span<const Vintage> vintages,
                                                          const EvaluateOptions& options, Duration horizon,
                                                          const Context& context);

}  // namespace terracast::eop
