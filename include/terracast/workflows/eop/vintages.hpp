#pragma once

#include <vector>

#include "terracast/workflows/eop/orientation.hpp"

namespace terracast::eop {

/// One issue of Bulletin A.
struct Vintage {
  Orientation observed;   ///< Its last days, as they stood then.
  Orientation predicted;  ///< Each group from the day after its last observation.

  [[nodiscard]] Time cutoff() const { return observed[Group::pole].view().end(); }
};

/// Splits the tables of read_vintages() by issue, oldest first.
/// @throws InputError for an issue whose predictions do not follow its observations.
[[nodiscard]] std::vector<Vintage> split_vintages(const Table& observed, const Table& predicted,
                                                  const LeapSeconds& leap_seconds, const Context& context);

}  // namespace terracast::eop
