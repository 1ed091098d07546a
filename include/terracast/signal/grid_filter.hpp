#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "terracast/core/matrix.hpp"

/// Filters over 3 x 3 nodes. Edges are replicated; missing nodes stay missing and do not count as neighbours.
namespace terracast {

enum class GridFilter : std::uint8_t {
  mean,
  gaussian,  ///< With a deviation of one node.
  median,
  bilateral,       ///< The Gaussian weight times that of kernel_density.
  kernel_density,  ///< Weighs by exp(-d^2 / 2), where d is the difference in value from the centre node.
};

/// In the enum's order.
inline constexpr std::array<std::string_view, 5> grid_filter_names{"mean", "gaussian", "median", "bilateral",
                                                                   "kernel-density"};

[[nodiscard]] Matrix filtered(MatrixView grid, GridFilter filter);

[[nodiscard]] double mean_squared_change(MatrixView before, MatrixView after);
/// The mean squared difference between neighbours, summed over both axes.
[[nodiscard]] double roughness(MatrixView grid);

}  // namespace terracast
