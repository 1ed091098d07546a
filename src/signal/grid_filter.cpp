#include "terracast/signal/grid_filter.hpp"

#include <algorithm>
#include <cmath>

namespace terracast {
namespace {

std::size_t neighbour(std::size_t index, std::size_t offset, std::size_t size) {
  return std::clamp<std::size_t>(index + offset, 1, size) - 1;
}

double filtered_node(MatrixView grid, std::size_t row, std::size_t col, GridFilter filter) {
  const bool by_distance = filter == GridFilter::gaussian || filter == GridFilter::bilateral;
  const bool by_value = filter == GridFilter::kernel_density || filter == GridFilter::bilateral;
  std::array<double, 9> window{};
  std::size_t count = 0;
  double sum = 0;
  double weights = 0;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const double value = grid(neighbour(row, i % 3, grid.rows()), neighbour(col, i / 3, grid.cols()));
    if (std::isnan(value)) continue;
    const double squared_distance = (i % 3 == 1 ? 0 : 1) + (i / 3 == 1 ? 0 : 1);
    const double difference = by_value ? value - grid(row, col) : 0;
    const double weight = std::exp(-((by_distance ? squared_distance : 0) + difference * difference) / 2);
    window[count++] = value;
    sum += weight * value;
    weights += weight;
  }
  if (filter != GridFilter::median) return sum / weights;
  std::ranges::stable_sort(std::span(window).first(count));
  return (window[(count - 1) / 2] + window[count / 2]) / 2;
}

}  // namespace

Matrix filtered(MatrixView grid, GridFilter filter) {
  Matrix result(grid);
  for (std::size_t col = 0; col < grid.cols(); ++col) {
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      if (!std::isnan(grid(row, col))) result(row, col) = filtered_node(grid, row, col, filter);
    }
  }
  return result;
}

double mean_squared_change(MatrixView before, MatrixView after) {
  double sum = 0;
  double count = 0;
  for (std::size_t col = 0; col < before.cols(); ++col) {
    for (std::size_t row = 0; row < before.rows(); ++row) {
      const double change = after(row, col) - before(row, col);
      if (std::isnan(change)) continue;
      sum += change * change;
      ++count;
    }
  }
  return sum / count;
}

double roughness(MatrixView grid) {
  return mean_squared_change(grid.row_range(0, grid.rows() - 1), grid.row_range(1, grid.rows() - 1)) +
         mean_squared_change(grid.col_range(0, grid.cols() - 1), grid.col_range(1, grid.cols() - 1));
}

}  // namespace terracast
