#pragma once

#include <array>
#include <vector>

#include "terracast/workflows/ztd/climatology.hpp"

namespace terracast::ztd {

/// Global Pressure and Temperature 3 (Landskron and Boehm 2018, J Geod 92:349-360), on its 5 or 1 degree grid.
/// It agrees with TU Wien's own program to 1e-6 mm. Within half a cell of a pole it takes the nearest cell, as that
/// does.
class Gpt3 final : public Climatology {
 public:
  /// @param grid      from read_gpt3_grid(): one column of 64 numbers per cell.
  /// @param seasonal  false keeps only the annual means.
  explicit Gpt3(MatrixView grid, bool seasonal = true);

  [[nodiscard]] std::vector<Atmosphere> at(std::span<const Location> locations,
                                           std::span<const Time> times) const override;
  /// `lapse_rate` (K/km), `lambda`, `undulation` (m), the VMF3 coefficients `ah` and `aw`, and the gradients
  /// `gn_h,ge_h,gn_w,ge_w` (mm).
  [[nodiscard]] Table extras(std::span<const Location> locations, std::span<const Time> times) const override;
  [[nodiscard]] double orthometric_height(const Location& location) const override;
  [[nodiscard]] double typical_error() const override { return 40; }

  /// Degrees between cells.
  [[nodiscard]] double spacing() const { return spacing_; }

  /// Eight quantities of one cell: their means, then annual and semiannual cosine and sine terms.
  struct alignas(64) Terms {
    std::array<std::array<double, 8>, 5> by_harmonic;
  };

 private:
  double spacing_;
  std::vector<Terms> weather_;
  std::vector<Terms> mapping_;
};

}  // namespace terracast::ztd
