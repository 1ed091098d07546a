#pragma once

#include "terracast/core/matrix.hpp"

namespace terracast::eop {

/// Predicts a daily complex series (two columns) from its means over 15 blocks of lags, which lengthen with age.
/// That reaches back 512 days with few coefficients. A ridge penalty holds down the old blocks, and more strongly the
/// terms that treat the two axes differently.
class BlockAutoregression {
 public:
  static constexpr std::size_t memory = 512;

  BlockAutoregression() = default;
  /// `values` needs well over `memory` rows.
  explicit BlockAutoregression(MatrixView values);

  /// The next `steps` rows after `recent`, which has at least `memory`.
  [[nodiscard]] Matrix extend(MatrixView recent, std::size_t steps) const;

 private:
  Matrix weights_;  ///< Row 2 j + u, column v: of the sum of part u over block j, in part v.
};

}  // namespace terracast::eop
