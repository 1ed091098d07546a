#pragma once

#include "terracast/core/options.hpp"
#include "terracast/evaluate/evaluation.hpp"

namespace terracast::eop {

struct ErrorAnalysisOptions {
  Duration period{std::chrono::hours{4383}};  // Half a year.
  std::vector<Duration> leads{10 * one_day, 30 * one_day};

  void describe(OptionSet& options) {
    options.add("period", period, "Variations slower than this are filtered out of the angular momentum");
    options.add("leads", leads, "Single leads that get a row, beside the ranges");
  }
};

/// Correlates forecast errors of x, y and UT1 with the Butterworth residual of each fluid's angular momentum, and of
/// their sums: `method,variable,analysis,fluid,leads,n,correlation`. It explains past errors, and uses later values
/// freely.
///
/// The analysis `paper` follows Yao et al. (2026): predicted minus observed, against the axial residual of the same
/// day. `physical` takes observed minus predicted, against the response of that parameter to the residual since the
/// cutoff.
/// @param angular_momentum  from angular_momentum_series().
/// @throws InputError if it covers none of the errors.
[[nodiscard]] Table analyse_errors(const Evaluation& evaluation, const Series& angular_momentum,
                                   const ErrorAnalysisOptions& options = {});

}  // namespace terracast::eop
