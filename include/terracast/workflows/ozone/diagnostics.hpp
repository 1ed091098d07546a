#pragma once

#include "terracast/stats/linkage.hpp"
#include "terracast/workflows/ozone/model.hpp"

namespace terracast::ozone {

struct RankedInput {
  std::string name;
  double correlation = 0;  ///< Pearson's, with the next day's ozone.
  double importance = 0;   ///< Its share of a random forest's fall in squared error.
};

/// The steps of the paper that come before its learners, on the training days alone.
struct Diagnostics {
  std::vector<std::string> stations;
  /// Average linkage on 1 - Pearson's r of the daily maxima; empty for fewer than 3 stations or more than 50.
  std::vector<Merge> tree;
  std::vector<RankedInput> ranking;  ///< Those of the nine inputs that the data have, in the paper's order.
};

[[nodiscard]] Diagnostics diagnose(const Record& record, const Outlook& outlook, Days training, int smooth,
                                   std::uint64_t seed);

/// Prints them as notices.
void report(const Diagnostics& diagnostics, const Context& context);

}  // namespace terracast::ozone
