#pragma once

#include "terracast/core/table.hpp"
#include "terracast/workflows/velocity/field.hpp"

namespace terracast::velocity {

struct ComponentNames {
  std::string_view velocity;
  std::string_view sigma;
  std::string_view meaning;
};

[[nodiscard]] std::span<const ComponentNames> component_names(const Network& network);

/// The standard deviation of a new observation of one component, whose stated error is `sigma`.
[[nodiscard]] inline double observation_error(const Estimate& estimate, std::size_t c, double sigma) {
  return std::sqrt(estimate.covariance[c][c] + estimate.nugget[c] + estimate.error_scale * sigma * sigma);
}

/// The output columns of one field, filled estimate by estimate. Rows that get none stay missing.
class FieldColumns {
 public:
  FieldColumns(const Network& network, Detail detail, std::size_t rows);

  void set(std::size_t row, const Estimate& estimate);
  void move_to(Table& table);

 private:
  std::size_t components_;
  Detail detail_;
  std::vector<Column> columns_;
};

}  // namespace terracast::velocity
