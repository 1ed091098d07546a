#pragma once

#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

/// Prepares a learner's inputs with the training rows' statistics. It drops a column that is constant or mostly
/// missing, fills gaps with the median, and gives standard scores, clipped at 5.
struct Standardizer {
  struct Input {
    std::size_t column = 0;
    double median = 0;
    double mean = 0;
    double deviation = 1;
  };
  std::size_t columns = 0;
  std::vector<Input> kept{};

  /// `rows` may hold several sets of the columns side by side, such as the steps of a window.
  [[nodiscard]] Matrix apply(MatrixView rows) const;
};

[[nodiscard]] Standardizer fit_standardizer(MatrixView rows);

}  // namespace terracast
