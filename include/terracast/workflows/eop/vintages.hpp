#pragma once

#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/series.hpp"

namespace terracast::eop {

/// One issue of Bulletin A. Both series have the columns of pole_series().
struct Vintage {
  Series observed;   ///< Its last days, as they stood then.
  Series predicted;  ///< From the next day on.
};

/// Splits the table of read_vintages() by issue, oldest first.
/// @throws InputError for an issue whose predictions do not follow its observations.
[[nodiscard]] std::vector<Vintage> split_vintages(const Table& table, const Context& context);

}  // namespace terracast::eop
