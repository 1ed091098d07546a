#pragma once

#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/series.hpp"

namespace terracast::eop {

/// One issue of Bulletin A.
struct Vintage {
  Series observed;   ///< Its last days of x and y, as they stood then.
  Series predicted;  ///< x and y from the next day on, then their stated standard errors, which may be missing.
};

/// Splits the table of read_vintages() by issue, oldest first.
/// @throws InputError for an issue whose predictions do not follow its observations.
[[nodiscard]] std::vector<Vintage> split_vintages(const Table& table, const Context& context);

}  // namespace terracast::eop
