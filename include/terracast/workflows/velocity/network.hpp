#pragma once

#include <array>
#include <string>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/geo/sphere.hpp"

namespace terracast::velocity {

using Pair = std::array<double, 2>;

struct Station {
  std::string name;
  std::size_t row = 0;  ///< In the input, from 0.
  double lon = 0;       ///< Degrees, in [-180, 180).
  double lat = 0;
  Frame frame;
  Pair velocity{};  ///< mm/yr: east and north, or up and nothing.
  Pair sigma{};     ///< Standard errors, positive.
  double corr = 0;
};

/// Distinct stations with one kind of motion.
struct Network {
  std::vector<Station> stations;
  std::size_t components = 2;  ///< 2 for horizontal motion, 1 for vertical.

  [[nodiscard]] bool is_horizontal() const { return components == 2; }
  template <class Value>
  [[nodiscard]] std::vector<Value> values_of(Value Station::* member) const {
    std::vector<Value> values;
    values.reserve(stations.size());
    for (const Station& station : stations) values.push_back(station.*member);
    return values;
  }
  [[nodiscard]] std::vector<Frame> frames() const { return values_of(&Station::frame); }
  [[nodiscard]] std::vector<Vector3> positions() const;
  /// The median standard error of each component.
  [[nodiscard]] Pair typical_sigma() const;
  /// The same kind of network, with the stations at these positions.
  [[nodiscard]] Network subset(std::span<const std::size_t> indices) const;
};

inline constexpr std::size_t fewest_stations = 3;
inline constexpr std::size_t most_stations = 1'000'000;

/// The stations of a tidy table that have `ve` and `vn`, in its order. Every repair gets a notice:
/// - Rows within 10 m of each other, or within 1 km under one name, are one station. It takes their weighted mean,
///   and its error never falls below their best, since such rows usually share data.
/// - A zero or missing error becomes the median of the others, or 0.1 mm/yr if there are none.
/// @throws InputError with fewer than fewest_stations or more than most_stations.
[[nodiscard]] Network horizontal_network(const Table& table, const Context& context);

/// The horizontal network and, if enough stations have `vu`, the vertical one.
[[nodiscard]] std::vector<Network> networks_of(const Table& table, const Context& context);

/// The same stations from south to north, the order in which methods get them, so that the file's order has no say.
[[nodiscard]] Network in_fitting_order(Network network);

}  // namespace terracast::velocity
