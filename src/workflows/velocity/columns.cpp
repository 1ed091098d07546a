#include "columns.hpp"

#include "terracast/workflows/velocity/strain.hpp"
#include "terracast/workflows/velocity/velocity.hpp"

namespace terracast::velocity {

std::span<const ComponentNames> component_names(const Network& network) {
  static constexpr std::array<ComponentNames, 3> all{
      {{"ve", "se", "east velocity"}, {"vn", "sn", "north velocity"}, {"vu", "su", "upward velocity"}}};
  return network.is_horizontal() ? std::span(all).first(2) : std::span(all).last(1);
}

FieldColumns::FieldColumns(const Network& network, Detail detail, std::size_t rows)
    : components_(network.components), detail_(detail) {
  const auto add = [&](std::string_view name, std::string_view unit, std::string_view meaning, bool is_error = false) {
    columns_.push_back({.name = std::string(name),
                        .cells = Numbers(rows, missing),
                        .decimals = decimals,
                        .unit = std::string(unit),
                        .meaning = fmt::format("{}{}", is_error ? "standard error of " : "", meaning)});
  };
  for (const ComponentNames& names : component_names(network)) add(names.velocity, "mm/yr", names.meaning);
  if (detail.errors) {
    for (const ComponentNames& names : component_names(network)) add(names.sigma, "mm/yr", names.meaning, true);
    if (network.is_horizontal()) add("corr", "1", "correlation of the east and north errors");
  }
  if (!detail.gradient) return;
  for (const StrainQuantity& quantity : strain_quantities) {
    add(quantity.name, quantity.unit, quantity.meaning);
    if (detail.errors) add(fmt::format("{}_se", quantity.name), quantity.unit, quantity.meaning, true);
  }
}

void FieldColumns::set(std::size_t row, const Estimate& estimate) {
  auto column = columns_.begin();
  const auto put = [&](double value) { std::get<Numbers>((column++)->cells)[row] = value; };
  for (std::size_t c = 0; c < components_; ++c) put(estimate.velocity[c]);
  if (detail_.errors) {
    for (std::size_t c = 0; c < components_; ++c) put(std::sqrt(estimate.covariance[c][c]));
    const double both = std::sqrt(estimate.covariance[0][0] * estimate.covariance[1][1]);
    if (components_ == 2) put(both > 0 ? estimate.covariance[0][1] / both : 0);
  }
  if (!detail_.gradient) return;
  for (const Measured& quantity : strain_of(estimate)) {
    put(quantity.value);
    if (detail_.errors) put(quantity.error);
  }
}

void FieldColumns::move_to(Table& table) {
  for (Column& column : columns_) table.columns.push_back(std::move(column));
  columns_.clear();
}

}  // namespace terracast::velocity
